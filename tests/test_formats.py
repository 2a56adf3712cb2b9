"""Tables, web pages, Word and PDF files, and folders. `article/make.sh` makes the article."""

import json
import os
import random
import re
import subprocess
import sys
import zipfile
import zlib
from html.parser import HTMLParser
from pathlib import Path

import pytest
from conftest import python

import bist_conj
import coord_rank
from eval.measure.typesetting import Placed, pdf_of, pdf_of_streams, two_columns
from repro.documents import html
from repro.documents.document import ReadOptions
from repro.documents.extracted import extracted_path
from repro.documents.lines import text_lines
from repro.errors import InputError
from repro.inputs import Inputs
from repro.sources import file_sentences, text_sentences
from repro.text.view import Piece

ARTICLE = Path(__file__).parent / "article"


def read_file(path, **options):
    return list(file_sentences(path, False, ReadOptions(**options)))


def read(text, form, **options):
    return list(text_sentences(text_lines(text), "doc", False, ReadOptions(form, **options)))


def seen(sentences):
    return [" ".join(sentence.view.text.split()) for sentence in sentences]


def items(sentences):
    views = [sentence.view for sentence in sentences]
    return [[" ".join(v.words[a:b]) for a, b in each] for v in views for each in v.lists]


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
    return path


@pytest.mark.parametrize(
    "name", "article.txt article.html article.docx office.docx office.pdf columns.pdf".split()
)
def test_an_article_reads_the_same_in_every_form(name):
    """But for where its footnote and its table's cells come, and the footnote's mark."""
    expected, found = read_file(ARTICLE / "article.gfm.md"), read_file(ARTICLE / name)
    sentences = [re.sub(r"^\[?1\]? |\[1\]$|¹$", "", text) for text in seen(found)]
    assert sorted(sentences) == sorted(seen(expected))
    assert items(found) == items(expected) and len(items(found)) == 4


@pytest.mark.parametrize("name", ["article.docx", "office.docx", "office.pdf", "columns.pdf"])
def test_offsets_index_the_extracted_text(name, tmp_path):
    found = read_file(ARTICLE / name, extracted_text=tmp_path)
    (copy,) = tmp_path.rglob(f"{name}.txt")
    text = copy.read_bytes().decode("utf-8")
    assert all(text.startswith(sentence.text, sentence.offset) for sentence in found)
    assert "(b) attend" in text and "ii. blocks" in text and "Queries" not in text


def test_extracted_text_stays_in_its_folder():
    assert extracted_path(Path("out"), "../a/b.pdf") == Path("out/__/a/b.pdf.txt")
    assert extracted_path(Path("out"), "/a/b.pdf") == Path("out/a/b.pdf.txt")


def test_both_packages_give_a_pdfs_pages(tmp_path):
    path = saved(tmp_path, "a.pdf", pdf_of([[], [Placed(50, 700, "We sell tea and rice.")]]))
    model = coord_rank.load()
    (analysis,) = model.predict_file(path)
    assert analysis.page == analysis.to_dict()["page"] == 2
    assert "page" not in model.predict("We sell tea.")[0].to_dict()
    assert "# page = 2\n" in bist_conj.load().predict_file(path)[0].conll


def test_plain_text_loads_no_library_of_another_form():
    code = "import sys, repro.inputs; assert not {'pypdfium2', 'pyromark'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["a.json", "a.RTF", "a.doc", "a.xlsx"])
def test_a_format_with_no_reader_is_refused_by_name(name, tmp_path):
    path = saved(tmp_path, name, "We sell tea.")
    with pytest.raises(InputError, match="files are not read; (save|write)"):
        read_file(path)
    assert seen(read_file(path, form="text")) == ["We sell tea."]


# Tables


@pytest.mark.parametrize(
    "table",
    [
        'id,text\n7,"Tea, or jam."\n8,Go.\n',
        '\ufeffID;Text\r\n7;Tea, or jam.\r\n;\r\n\r\n8;"Go."\r\n',
        'Reviews, 2020\n\n text , id,\n"Tea, or jam.", 7,\nGo.,8\n',
        "sep=;\nid;stars;text\n7;1,5;Tea, or jam.\n9;2;\nid;stars;text\n8;2;Go.",
        "id\ttext\r7\tTea, or jam.\r8\tGo.\r",
    ],
)
def test_a_table_as_spreadsheets_save_it(table):
    found = [(s.document, s.offset, s.text) for s in read(table, "csv")]
    assert found == [("7", 0, "Tea, or jam."), ("8", 0, "Go.")]


def test_a_row_with_no_id_is_named_by_its_first_line():
    found = read('text\n"Go.\n\nStay."\nTea, or jam.\n', "csv")
    assert [(s.document, s.offset) for s in found] == [("doc:2", 0), ("doc:2", 5), ("doc:5", 0)]
    assert found[-1].text == "Tea, or jam."


def test_tsv_may_have_quotes_or_not():
    table = 'id\ttext\n1\t"Fine" he said\n2\t"Open\n3\t"A ""B"" C"\n'
    assert seen(read(table, "tsv")) == ['"Fine" he said', '"Open', 'A "B" C']


def test_a_row_of_another_width_is_skipped():
    found = read("id,text\n1,Tea, or jam.\n2\n3,Go.,\n", "csv")
    reasons = [f"the header has 2 cells, and the row has {count}" for count in (3, 1)]
    assert [sentence.skipped for sentence in found] == [*reasons, None]


def test_a_cell_may_be_longer_than_pythons_default_limit():
    assert seen(read(f"text,image\nGo.,{'x' * 200_000}\n", "csv")) == ["Go."]


@pytest.mark.parametrize(
    "table, options, message",
    [
        ("Title\nkey;body\n1;Go.\n", {}, 'doc:2: no column "text" among "key", "body"; name'),
        ("id,kind,body\n1,text,Go.\n", {}, 'no column "text" among "id", "kind", "body"'),
        ("text\nGo.\n", {"id_column": "key"}, 'no column "key" among "text"'),
        ("text,text\nGo.,Stay.\n", {}, "two columns"),
        ('id,text\n1,Go.\n2,"Stay.\n3,Sit.\n', {}, "doc:3: a cell's opening quote"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(table, options, message):
    with pytest.raises(InputError, match=message):
        read(table, "csv", **options)


def test_the_columns_name_json_fields_too(caplog):
    records = '{"Key": 4, "BODY": "Go."}\n{"key": 5, "note": "Stay."}\n'
    found = read(records, "jsonl", text_column="body", id_column="key")
    assert [(s.document, s.text) for s in found] == [(4, "Go."), (5, "")]
    assert 'one of "key", "note"' in caplog.text


def test_rows_stream():
    lines = iter(["id,text\n", *["1,Go.\n"] * 3])
    assert next(text_sentences(lines, "doc", False, ReadOptions("csv"))).text == "Go."
    assert len(list(lines)) == 2


# Web pages and Markdown


@pytest.mark.parametrize(
    "page, expected",
    [
        ("<title>T</title><style>a or b</style><script>if (a<b) x('<p>')</script>Go", "Go"),
        ("<p>Fish &amp; <b>chip</b>s,\n  AT&T&nbsp;too<p>Next", "Fish & chips, AT&T too|Next"),
        ("<p hidden>No<p>Yes <i style='display: none'>no</i><!-- no --> too", "Yes too"),
        ("<ul><li hidden><b>No<li>Yes</ul>After", "Yes|After"),
        ("<table><tr><td>Tea<td>or jam<tr><th>Go</table>", "Tea|or jam|Go"),
        ("One<br>line<br><br>Two<div>Three</div>", "One line|Two|Three"),
        ("<p>Use <code>a or b</code> now.<pre>x and y</pre>", "Use item now."),
        ("10<sup>6</sup> or 10<sup>&minus;3</sup>", "10⁶ or 10⁻³"),
        ("2<sup>k</sup>, 1<sup>st</sup>", "2^k, 1st"),
        ("It rose.<sup>2,3</sup> Rats ran.", "It rose.²,³|Rats ran."),
        ("<h2>our duties</h2><ul><li>pay; and<li>go.</ul>", "our duties|pay; and go."),
        ("Go.<!-- never closed", "Go."),
        ("<![odd]>a < b</span>", "a < b"),
    ],
)  # fmt: skip
def test_a_page_shows_its_visible_text(page, expected):
    found = read(page, "html")
    assert seen(found) == expected.split("|")
    assert all(page.startswith(sentence.text, sentence.offset) for sentence in found)


def test_a_pages_statements_are_written_without_its_tags():
    (sentence,) = read("<p>Get <a href=x>tea</a> &amp;\n <code><i>jam</i></code>.", "html")
    assert sentence.view.write([Piece(0, len(sentence.view.text))])[0] == "Get tea & jam."


def test_any_page_reads_the_same_a_window_at_a_time(monkeypatch):
    fragments = "<p> </p> <li> <ol> </ol> <b> </b> <br> <td> <code> </code> <sup> </sup> <!-- --> <"
    fragments = [*fragments.split(), "&amp;", "&", "\n", "\r\n", " ", "tea", "; and ", ". It ", "2"]
    chance = random.Random(1)
    for _ in range(300):
        pieces = chance.choices(fragments, k=chance.randrange(40))
        page, whole = "".join(pieces), list(html.html_blocks(pieces))
        assert all(page.startswith(s.text, s.offset) for s in read(page, "html"))
        with monkeypatch.context() as patch:
            patch.setattr(html, "_WINDOW", 1)
            assert list(html.html_blocks(pieces)) == whole


@pytest.mark.parametrize(
    "text, expected",
    [
        ('<img src="a.png">\nTea or jam.\n\n<br>\nGo.', "Tea or jam.|Go."),
        ("<details>\n<summary>More</summary>\nTea.\n\n*Jam.*\n</details>", "More|Tea.|Jam."),
        ("> <div>Tea\n> or jam.</div>", "Tea or jam."),
        ('!!! note "Care"\n    Oil *it*.\n\n    Dry.\n\n        code', "Care|Oil it.|Dry."),
        ("??? tip\n\n    You may:\n\n    - go; or\n    - stay.", "You may go; or stay."),
        ('=== "Linux"\n\n    Use tea.', "Linux|Use tea."),
        ("---\nWe sell tea.\n\n---\n\nGo.", "We sell tea.|Go."),
        ("---\nNote: it is wet.\n\nWe sell tea.\n\n---\n", "Note: it is wet.|We sell tea."),
        ("---\n# note\ntags:\n- a\nlast edit: now\n---\nGo.", "Go."),
        ("Add 10<sup>6</sup> cells.", "Add 10⁶ cells."),
        ("Pass <file name> and <input> to <b>it</b>.", "Pass module and item to it."),
        ("Pay US$5 for *tea* and US$3 for jam.", "Pay US$5 for tea and US$3 for jam."),
        ("| <ul><li>tea</li><li>jam</li></ul> |\n|-|", "tea jam"),
    ],
)  # fmt: skip
def test_markdown_loses_no_prose(text, expected):
    for typed in (text, text.replace("\n", "\r\n")):
        found = read(typed, "markdown")
        assert seen(found) == expected.split("|")
        assert all(typed.startswith(sentence.text, sentence.offset) for sentence in found)


class Rendered(HTMLParser):
    """The text of a page, outside code and links that show their own address."""

    UNREAD = ("code", "pre", "script", "style", "textarea")

    def __init__(self, page):
        super().__init__()
        self.text, self.unread = "", 0
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.unread += tag in self.UNREAD

    def handle_endtag(self, tag):
        self.unread -= tag in self.UNREAD and self.unread > 0

    def handle_data(self, data):
        self.text += " " if self.unread else f" {data}"


def test_every_word_that_the_commonmark_examples_show_is_read():
    if "COMMONMARK_SPEC" not in os.environ:
        pytest.skip("set COMMONMARK_SPEC to the spec's spec.txt")
    spec = Path(os.environ["COMMONMARK_SPEC"]).read_text(encoding="utf-8").replace("→", "\t")
    examples = re.findall(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", spec, re.DOTALL | re.MULTILINE)
    assert len(examples) > 600
    lost = []
    for example, page in examples:
        letters = iter("".join(w for s in read(example, "markdown") for w in s.view.spellings))
        if not all(x in letters for x in re.findall("[a-zA-Z]", Rendered(page).text)):
            lost.append(example)
    assert lost == []


# Word


def word_file(folder, body, **parts):
    def links(**targets):
        rows = (f'<Relationship Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
        return f"<Relationships>{''.join(rows)}</Relationships>"

    with zipfile.ZipFile(folder / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links(officeDocument="word/document.xml"))
        archive.writestr("word/_rels/document.xml.rels", links(**{k: f"{k}.xml" for k in parts}))
        for name, content in {"document": body, **parts}.items():
            archive.writestr(f"word/{name}.xml", f'<{name} xmlns="urn:w">{content}</{name}>')
    return folder / "a.docx"


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def paragraph(text, properties=""):
    return f"<p><pPr>{properties}</pPr>{run(text)}</p>"


def test_tracked_changes_are_read_as_accepted(tmp_path):
    body = (
        f"<p>{run('We sell ')}<del><r><delText>rum </delText><br/></r></del>"
        f"<ins>{run('tea ')}</ins>"
        f"<moveFrom>{run('gin ')}</moveFrom>{run('secretly ', '<vanish/>')}"
        f"<r><instrText>PAGE</instrText></r><hyperlink>{run('and jam.')}</hyperlink></p>"
        + paragraph("It is ", "<rPr><del/></rPr>")
        + f"<p>{run('one.')}<r><Choice>{paragraph('Box')}</Choice>"
        + f"<Fallback>{paragraph('Box')}</Fallback></r></p><altChunk/>"
    )
    *found, unread = read_file(word_file(tmp_path, body))
    assert seen(found) == ["We sell tea and jam.", "Box", "It is one."]
    assert "another format" in unread.skipped


def test_a_contract_is_numbered_through_its_styles(tmp_path):
    levels = [("decimal", "Article %1"), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    numbering = "".join(
        f'<lvl ilvl="{n}"><start val="1"/><numFmt val="{kind}"/><pStyle val="H{n}"/>'
        f'<lvlText val="{pattern}"/></lvl>'
        for n, (kind, pattern) in enumerate(levels)
    )
    numbering = f'<abstractNum abstractNumId="0">{numbering}</abstractNum>'
    numbering += '<num numId="1"><abstractNumId val="0"/></num>'
    styles = '<style styleId="H0"><pPr><numPr><numId val="1"/></numPr></pPr></style>'
    styles += "".join(f'<style styleId="H{n}"><basedOn val="H0"/></style>' for n in (1, 2))
    clauses = "0Rent|1You must:|2pay; and|2go.|1We may:|2sell; or|2lend.|0Term|1It ends."
    body = "".join(paragraph(x[1:], f'<pStyle val="H{x[0]}"/>') for x in clauses.split("|"))
    path = word_file(tmp_path, body, styles=styles, numbering=numbering)
    found = read_file(path, extracted_text=tmp_path / "out")
    assert seen(found) == [
        "Rent",
        "You must pay; and go.",
        "We may sell; or lend.",
        "Term",
        "It ends.",
    ]
    assert items(found) == [["pay", "go"], ["sell", "lend"]]
    text = extracted_path(tmp_path / "out", str(path)).read_text(encoding="utf-8")
    assert re.findall(r"Article \d|\d\.\d|\(.\)", text) == [
        "Article 1", "1.1", "(a)", "(b)", "1.2", "(a)", "(b)", "Article 2", "2.1",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "body, message",
    [("<p>", "damaged"), ("&x;", "damaged"), ("<a>" * 600, "nests"), (" " * 2**21, "over 1 MB")],
    ids=["unclosed", "entity", "deep", "large"],
)
def test_a_bad_word_file_is_refused(body, message, tmp_path, monkeypatch):
    monkeypatch.setattr("repro.documents.docx.reader.MAX_TEXT_PART", 1)
    with pytest.raises(InputError, match=message):
        read_file(word_file(tmp_path, body))


@pytest.mark.parametrize("name", ["office.docx", "columns.pdf"])
def test_a_damaged_file_gives_sentences_or_one_line(name, tmp_path):
    whole, chance = (ARTICLE / name).read_bytes(), random.Random(1)
    for cut in (0, 10, len(whole) // 2):
        with pytest.raises(InputError, match="damaged"):
            read_file(saved(tmp_path, name, whole[:cut]))
    for _ in range(15):
        at = chance.randrange(len(whole))
        try:
            assert read_file(saved(tmp_path, name, whole[:at] + b"\xff" * 9 + whole[at + 9 :]))
        except InputError as error:
            assert "\n" not in str(error)


# PDF

SENTENCES = [f"Farmer {name} sells fresh eggs and buys good honey in town." for name in "ABCDEFG"]
SENTENCES = [text.replace(" sells", "dams sells") for text in SENTENCES] * 40


@pytest.mark.parametrize(
    "order",
    [lambda line: 0, lambda line: -line.baseline, lambda line: -line.left],
    ids=["in order", "a row at a time", "from the right"],
)
def test_columns_are_read_in_order_however_they_are_drawn(order, tmp_path):
    paragraphs = [" ".join(SENTENCES[at : at + 7]) for at in range(0, len(SENTENCES), 7)]
    pages = [sorted(page, key=order) for page in two_columns(paragraphs, 4)]
    found = read_file(saved(tmp_path, "a.pdf", pdf_of(pages)))
    assert seen(found) == SENTENCES
    assert sorted({s.page for s in found}) == [1, 2, 3, 4] and found[0].page == 1


def test_a_sentence_goes_on_past_a_footnote_a_head_and_a_caption(tmp_path):
    first = [
        Placed(50, 112, "The survey ran for a year. It counted the rats and"),
        Placed(50, 100, "the mice that lived in the barns of the valley near"),
        Placed(50, 80, "Funded by the county.", 8),
    ]
    second = [
        *(Placed(50, 800, "Methods", 8), Placed(500, 800, "2", 8)),
        *(Placed(50, 730, "Rats in the old barns"), Placed(200, 730, "83.5")),
        Placed(50, 700, "Figure 1: Traps or nets."),
        Placed(50, 670, "Leeds. It found few of either kind in the winter."),
    ]
    found = read_file(saved(tmp_path, "a.pdf", pdf_of([first, second])))
    assert [(s.page, text[-17:]) for s, text in zip(found, seen(found))] == [
        (1, "y ran for a year."),
        (1, "alley near Leeds."),
        (2, "nd in the winter."),
        (1, "ed by the county."),
        (2, " in the old barns"),
        (2, "1: Traps or nets."),
        (2, "83.5"),
    ]


def test_a_line_that_only_looks_like_a_running_head_is_kept(tmp_path):
    pages = [
        [Placed(50, 800, f"Lot {7 * n} has tea and jam."), Placed(50, 700, f"Lot {9 * n} is sold.")]
        for n in range(3)
    ]
    assert len(read_file(saved(tmp_path, "a.pdf", pdf_of(pages)))) == 6


def test_scans_and_locked_or_swollen_pdfs_say_so(tmp_path, monkeypatch):
    picture = zlib.compress(b"BI /W 1 /H 1 /BPC 8 /CS /G ID x EI")
    text = zlib.compress(b"BT /F 10 Tf 50 700 Td (Go.) Tj ET")
    with pytest.raises(InputError, match="no text layer"):
        read_file(saved(tmp_path, "a.pdf", pdf_of_streams([picture])))
    _, scanned = read_file(saved(tmp_path, "a.pdf", pdf_of_streams([text, picture])))
    assert scanned.skipped.endswith("no text layer: 2")
    with pytest.raises(InputError, match="encrypted"):
        read_file(ARTICLE / "locked.pdf")
    monkeypatch.setattr("repro.documents.pdf.unpacking.MAX_STREAM", 1)
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        read_file(saved(tmp_path, "a.pdf", pdf_of_streams([text, zlib.compress(b" " * 2**21)])))


# Folders, and other languages


def test_a_folder_leaves_out_what_is_installed_or_of_another_kind(tmp_path):
    kept = ["a.CSV", "b.pdf", "c/d.txt"]
    for name in [*kept, "node_modules/a.md", "env/pyvenv.cfg", "env/a.txt", "~$a.docx", "a.json"]:
        saved(tmp_path, name, "")
    for form, expected in [(None, kept), ("lines", kept[2:]), ("csv", kept[:1])]:
        inputs = Inputs(ReadOptions(form))
        inputs.add_folder(str(tmp_path))
        assert inputs.paths == [str(tmp_path / name) for name in expected]


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_a_folder_run_goes_on_past_bad_files(tmp_path):
    saved(tmp_path, "a.txt", "café".encode("cp1252"))
    (tmp_path / "b.md").symlink_to("absent")
    os.mkfifo(tmp_path / "c.txt")
    saved(tmp_path, "d.csv", "Body\nWe sell tea and rice.\n")
    saved(tmp_path, "e.png", "")
    arguments = [".", "--text-column", "body", "--output", "out.jsonl"]
    *warnings, last = python("coord_rank", *arguments, cwd=tmp_path, status=1).stderr.splitlines()
    records = list(map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines()))
    assert [bool(record.get("skipped")) for record in records] == [True, True, True, False]
    assert records[0]["skipped"].startswith("line 1: not utf-8") and len(warnings) == 3
    assert (
        last
        == "error: skipped 3 files that could not be read, and passed over 1 file of other kinds"
    )


@pytest.mark.parametrize(
    "text, is_english",
    [
        ("Wir verkaufen frische Eier und kaufen guten Honig in der Stadt.", False),
        ("Nous vendons des œufs frais et nous achetons du miel en ville.", False),
        ("Vendemos huevos frescos y compramos miel en la ciudad.", False),
        ("我们在城里卖新鲜的鸡蛋和蜂蜜，也买茶叶和大米，价格都很便宜。", False),
        ("Phosphorylated kinases bind cytokine receptors or activate transcription.", True),
        ("Install numpy, gensim, onnxruntime and pypdfium.", True),
        ("No egophony or tactile fremitus.", True),
        ("Wij verkopen verse eieren of kopen goede honing, " + "morgen misschien weer " * 5, False),
        ("Herr Müller or Señora Ibáñez will write.", True),
    ],
)
def test_text_that_is_not_english_gets_one_warning(text, is_english, caplog):
    assert len(read(f"{text}\n\n" * 30, "text")) == 30
    assert caplog.text.count("does not look like English") == (not is_english)
