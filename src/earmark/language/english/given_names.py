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

aaron abdul abhishek adam aditya adrian adriana agnieszka ahmed aisha akira alain alan alastair
alberto alejandra alejandro aleksandr alessandro alexis ali alice alicia alison allen allison alvaro
amanda amber amelia amir amit amy ana anand anders andre andrea andreas andres angela angus anil
anita anjali ankit ann anna anne annie antoine antonio arjun arnaud arun ashish ashley ashok ashwin
astrid audrey axel barry beatriz betty bianca bjorn blake bonnie brandon brenda brendan brent brett
brian brittany brooke bruce bruno bryan caleb camila camilo carl carla carlos carmen carol carolina
caroline carolyn carrie chad chandra charlotte chen cheryl chloe christophe claire clara claudia
cody colin colleen connor corey courtney craig cristina dale damian dana daria darin darren dawn
dean deepak denise dennis derek devin diana diane diego dirk dmitri donna doris dorothy duncan dylan
eduardo eileen elaine elena eli ella ellen elliot emily emma emmanuel enrique eric erica erik erika
erin esther ethan eva evan fabio fatima federico felipe felix fernando fiona florian francesca
francesco francisco francois gail garrett gary gaurav gautam gavin george gina giovanni giulia
giuseppe glen glenn gloria gordon grace graham grant guido guillaume guillermo gustavo hamish hannah
hans harold harry hassan heather hector heidi helen helena henning henrik henry hiroshi holly howard
hugh hugo iain ian ibrahim ignacio igor ines inge ingrid irene isaac isabel isabella ivan jack
jacques jaime jakub jamal jamie jan jane janet janice jared jasmine jason javier jay jean jens
jeremy jesse jill jin joachim joan joanna joanne joao joel johan jonas jorge jose joyce juan julia
julian juliana julie julien jurgen justin kai kara karen karim karl karla karthik katarzyna kayla
keith kelly kenji kevin khalid kirk klaus krishna kristen kristin krzysztof kyle lars laura lauren
laurent leah lee leila lena leo leon leslie liam lily linda lindsay lisa logan lorenzo lori louis
louise luca lucas lucia lucy luis lukas luke lydia lynn magnus malcolm manish manoj manuel marc
marcelo marco marcos marcus marek maria mariana marie marilyn mario marion mark markus marta martha
martin mary mateo mathieu matteo matthias maureen mauricio maya megan mehmet mei melanie melissa mia
michal michel michele michelle miguel mikael ming miriam mohamed mohammed mohit molly monica
muhammad murat mustafa nadia nancy naomi natalia natalie natasha neal neha neil nicole nigel nikhil
nikolai nina nitin noah noel nora norman olaf olga oliver olivia olivier omar oscar owen pablo paolo
pascal paul paula pawel pedro philippe pierre piotr pooja prakash pranav priya rachel rafael rahul
ralph ramesh ramon rasmus raul ravi renee ricardo rita roberto robin rodrigo roger rohan rohit rory
rosa rose ross roy ruben ruth ryan sabrina sachin sally sameer sandeep sanjay sara sarah scott sean
sebastian sergei sergio seth shane shannon sharon shawn sheila shreya siddharth simon simone sneha
sofia sonia sophia sophie spencer stacy stefan stefano stella sunil suresh suzanne sven sylvia
takashi tamara tanya tara taylor teresa theresa thiago thierry tiffany tina tobias todd tomasz tracy
travis trevor troy tyler valerie vanessa varun veronica victor vijay vikas vikram vishal vivek
vivian vladimir wayne wei wendy wolfgang xavier yasmin yuki yusuf yvonne zoe
"""
_FORMAL = {name: group.split("/")[0] for group in _NAMES.split() for name in group.split("/")}


def is_given_name(word: str) -> bool:
    """Whether it is a common one. `Jean-Marc` counts as `Jean` does."""
    return letters(word.partition("-")[0]) in _FORMAL


def formal(word: str) -> str:
    """`william` for `Bill`. Any other word is only folded."""
    return _FORMAL.get(letters(word), letters(word))
