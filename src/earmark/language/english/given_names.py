"""Common given names, and the short forms that people are called by."""

from earmark.language.text import letters

# Names joined by `/` may be one person's. Names that are more often firms, places or months, such
# as Morgan, Austin and April, are left out.
_NAMES = """
abigail/abby albert/al alexander/alexandra/alexandre/alex anthony/tony andrew/andy/drew
arthur/art barbara/barb benjamin/ben bernard/bernie bradley/brad cameron/cam
catherine/katherine/kathryn/kathleen/kate/katie/kathy/cathy charles/charlie/chuck
christopher/christine/christina/christian/chris clifford/cliff clinton/clint curtis/curt/kurt
cynthia/cindy daniel/danielle/dan/danny david/dave deborah/debra/debbie/deb dominic/dom donald/don
douglas/doug edward/ed/eddie elizabeth/liz/beth/betsy eugene/gene francis/frank frederick/fred
gabriel/gabriela/gabe gerald/gerry/jerry gregory/greg jacob/jake jacqueline/jackie james/jim/jimmy
jeffrey/geoffrey/jeff/geoff jennifer/jen/jenny jessica/jess jonathan/john/jon/johnny
joseph/joe/joey joshua/josh judith/judy kenneth/ken/kenny kimberly/kim lawrence/laurence/larry
leonard/len margaret/maggie/meg matthew/matt maxwell/max michael/mike/mick mitchell/mitch
nathan/nathaniel/nate nicholas/nicolas/nick pamela/pam patrick/patricia/pat peter/pete
philip/phillip/phil rajesh/rajeev/rajiv/raj randall/randy raymond/ray rebecca/becky
richard/rich/rick/dick robert/rob/bob/bobby rodney/rod ronald/ron russell/russ samuel/samantha/sam
sandra/sandy stephanie/steph stephen/steven/steve stuart/stu susan/sue terrence/terry
theodore/theo/ted thomas/tomas/tom/tommy timothy/tim victoria/vicky vincent/vince walter/walt
william/will/bill/billy zachary/zach/zack

aaron abdul adam aditya adrian adriana ahmed aisha akira alan alberto alejandra alejandro
alessandro alexis ali alice alicia alison allen allison amanda amber amelia amir amit amy ana
anders andre andrea andreas andres angela anil anita anjali ann anna anne annie antoine antonio
arjun arun ashley ashok astrid audrey barry beatriz betty bianca blake bonnie brandon brenda
brendan brent brett brian brittany brooke bruce bruno bryan caleb camila camilo carl carla carlos
carmen carol carolina caroline carolyn carrie chad charlotte chen cheryl chloe claire clara claudia
cody colin colleen connor corey courtney craig cristina dale dana darin darren dawn dean deepak
denise dennis derek diana diane diego dmitri donna doris dorothy duncan dylan eduardo eileen elaine
elena eli ella ellen elliot emily emma enrique eric erica erik erin esther ethan eva evan fatima
felipe felix fernando fiona francesca francesco francisco francois gail garrett gary gavin george
gina giovanni giulia glen glenn gloria gordon grace graham grant guillermo gustavo hannah hans
harold harry hassan heather hector heidi helen helena henrik henry hiroshi holly howard hugh hugo
ian ibrahim igor ines inge ingrid irene isaac isabel isabella ivan jack jacques jamal jamie jan
jane janet janice jared jasmine jason javier jay jean jeremy jesse jill jin joan joanna joanne joao
joel johan jonas jorge jose joyce juan julia julian juliana julie julien justin kai kara karen karl
karla kayla keith kelly kenji kevin khalid kirk kristen kristin kyle lars laura lauren leah lee
leila lena leo leon leslie liam lily linda lindsay lisa logan lori louis louise luca lucas lucia
lucy luis luke lydia lynn manish manuel marc marcelo marco marcos marcus maria mariana marie
marilyn mario marion mark markus marta martha martin mary mateo matteo maureen maya megan mei
melanie melissa mia michele michelle miguel ming miriam mohamed mohammed molly monica muhammad
nadia nancy naomi natalia natalie natasha neal neha neil nicole nigel nikhil nina noah noel nora
norman olga oliver olivia olivier omar oscar owen pablo paolo paul paula pedro pierre pooja priya
rachel rafael rahul ralph ramon raul ravi renee ricardo rita roberto robin rodrigo roger rohit rosa
rose ross roy ruben ruth ryan sabrina sally sanjay sara sarah scott sean sebastian sergei sergio
seth shane shannon sharon shawn sheila simon simone sofia sonia sophia sophie spencer stacy stefan
stella sunil suresh suzanne sven sylvia tamara tanya tara taylor teresa theresa tiffany tina tobias
todd tracy travis trevor troy tyler valerie vanessa veronica victor vijay vikram vivek vivian
vladimir wayne wei wendy xavier yasmin yuki yusuf yvonne zoe
"""
_FORMAL = {name: group.split("/")[0] for group in _NAMES.split() for name in group.split("/")}


def is_given_name(word: str) -> bool:
    """Whether it is a common one. `Jean-Marc` counts as `Jean` does."""
    return letters(word.partition("-")[0]) in _FORMAL


def formal(word: str) -> str:
    """`william` for `Bill`. Any other word is only folded."""
    return _FORMAL.get(letters(word), letters(word))
