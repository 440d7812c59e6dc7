import pytest

from earmark.errors import InputError
from tests.vocabulary.reading import notes, ods, ods_row, read, written
from tests.vocabulary.test_files import workbook

AMAZON = "Phrase\tSoundsLike\tIPA\tDisplayAs\n"
GOOGLE = (
    "First Name,Middle Name,Last Name,Phonetic First Name,Name Prefix,Nickname,Organization Name,"
    "Organization Title,Notes,Labels,E-mail 1 - Value,Phone 1 - Value\n"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name\nExane", ["Exane"]),
        ("Word,Definition\nExane,a broker", ["Exane"]),
        ("Phrase;Weight\nExane;1,5", ["Exane *1.5"]),
        ("Keyword,Boost\nExane,2", ["Exane *2"]),
        ("term,weight\nExane,2\nEni,1.5\nTotal,3.5", ["Exane *2", "Eni *1.5"]),
        ("term,weight\nExane,2\nEni,1.5\nTotal,2", ["Exane *2", "Eni *1.5", "Total *2"]),
        ("Name,Pronunciation (optional)\nNguyen,win\nExane,n/a", ["Nguyen | win", "Exane"]),
        ("Name,Pronunciation\nNguyen,/ŋwɪn/", ["Nguyen"]),
        ("Begriff;Aussprache;Bedeutung\nNguyen;win;Name", ["Nguyen | win"]),
        ("ID,Acronym,Stands for\n1,EPS,earnings per share", ["EPS"]),
        ("Ticker,Notes\nEXN,a broker", ["EXN"]),
        ("Speakers\n\nName,Role\nAnn Lee,CFO", ["Ann Lee"]),
        ("Exported,2026-01-01\nName,Email\nAnn Lee,ann@lee.example", ["Ann Lee"]),
        ("term,company,name,email\nExane,Acme,Ann,a@b.example", ["Exane"]),
        ("Company,Name,Pronunciation\nExane,Nguyen,win", ["Nguyen | win", "Exane"]),
        ("Last name,First name\nLee,Ann\n,Bob\nRay,", ["Ann Lee", "Bob", "Ray"]),
        ("Name,Surname\nAnn,Lee", ["Ann Lee"]),
        ("Vorname;Name;Firma\nAnn;Lee;Exane", ["Ann Lee", "Exane"]),
        ("Name,First Name\nAnn Lee,Ann", ["Ann Lee"]),
        ("Name,Given Name,Family Name\nDr Ann Lee,Ann,Lee\nExane,,", ["Ann Lee", "Exane"]),
        ("Name,Given Name,Family Name\nBank of Kessaryn,,", ["Bank of Kessaryn"]),
        (
            'Name,Phone\n"Lee, Ann",1\n"Ray, Bob",2\n"Acme, Inc.",3',
            ["Ann Lee", "Bob Ray", "Acme, Inc."],
        ),
        (
            f"{GOOGLE}Ann,B,Lee,,Dr,,Exane,CFO,met in May,* myContacts,a@b.example,+1",
            ["Ann Lee", "Exane"],
        ),
        ("Title,First Name,Last Name,Company,Keywords\nDr,Ann,Lee,Exane,vip", ["Ann Lee", "Exane"]),
        ("Customer,Term\nExane,Net 30", ["Exane"]),
        ("Terms,Customer,Phone\nNet 30,Exane,1", ["Exane"]),
        ("Vendor,Payment Terms\nExane,Net 30", ["Exane"]),
        ("Name,Email\nann@lee.example,x\n+1 (555) 010-0199,y\nBob Ray,z", ["Bob Ray"]),
        ("Ann Lee,ann@lee.example,+1 555 010 0199", ["Ann Lee"]),
        ("Kessaryn,company\nZyntara,product", ["Kessaryn", "Zyntara"]),
        ("Kessaryn,the parent company\nZyntara,billing platform", ["Kessaryn", "Zyntara"]),
        ("Word,Excel,Outlook", ["Word", "Excel", "Outlook"]),
        ("Exane\nSify\nTerms\nZyntara", ["Exane", "Sify", "Terms", "Zyntara"]),
        ("Exane\nBrand\nZyntara", ["Exane", "Brand", "Zyntara"]),
        ("Q3 names\nterm\nExane", ["Exane"]),
        ("Phrase,IPA,SoundsLike,DisplayAs\nLos-Angeles,,,", ["Los Angeles"]),
    ],
)
def test_tables_with_the_headings_that_people_use(text, expected):
    assert written(text, "a.csv") == expected


def test_amazon_transcribes_table():
    rows = "A.B.C.-s\nDynamo-D.B.\t\t\tDynamoDB\nV.X.-zero-two\t\t\tVX02\nSify\tsif-fee\t\t\n"
    assert written(AMAZON + rows, "a.txt") == [
        *("ABCs", "DynamoDB", "VX02 | VX zero two", "Sify | sif-fee")
    ]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Name,Email,Terms\nAnn Lee,a@b.example,x", "Terms is taken for a detail of each contact"),
        ("Term,Aliases\nIBM,Big Blue", "Aliases may be other names"),
        ("Phrase,Boost\nExane,20", "Boost is on another tool's scale"),
        ("Name,Pronunciation\nNguyen,ŋwɪn", "IPA"),
        ("Ticker,Notes\nEXN,a broker", "Ticker is taken for the terms"),
        ("Nguyen,win\nSify,siffy", "there is no header"),
        ("Exane\nSify\nTerms\nZyntara", "line 3: 'Terms' could be a heading"),
    ],
)
def test_a_doubt_is_named(text, note):
    assert note in notes(text, "a.csv")


def test_a_table_with_no_names_is_refused():
    with pytest.raises(InputError, match=r"no column holds terms \(Email, Phone\)"):
        read("Email,Phone\nann@lee.example,555", "a.csv")


def test_one_line_names_the_columns_of_each_sheet():
    book = workbook(
        [["Term", "Meaning"], ["Zyntara", "billing"]],
        [["First name", "Last name", "Company"], ["Ann", "Lee", "Exane"]],
        [["Date", "Comment"], ["May", "added Zyntara"]],
    )
    vocabulary = read(book, "a.xlsx")
    assert vocabulary.description == (
        "a.xlsx: read 3 terms from the column Term of sheet Sheet1; "
        "the columns First name + Last name, Company of sheet Sheet2"
    )
    assert vocabulary.notes == (
        "a.xlsx, sheet Sheet3: not read, as it has no term column",
        "a.xlsx, sheet Sheet1: columns not read: Meaning",
    )


def test_an_opendocument_workbook():
    book = ods(ods_row("Name", "Pronunciation") + ods_row("Nguyen", "win") + ods_row("Nestlé"))
    assert written(book, "a.ods") == ["Nguyen | win", "Nestlé"]


def test_an_opendocument_cell_repeated_beyond_reason_is_refused():
    with pytest.raises(InputError, match="spans over"):
        read(ods(ods_row("Sify", repeated=10_000)), "a.ods")
