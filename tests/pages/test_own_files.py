"""Bringing one's own text and vectors into the app."""

from wordlab import engine
from wordlab.engine.reading.source import Source
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace

from ..conftest import DATA, train

TEXT = "\n".join(["the cat sat on the mat", "the dog sat on the log"] * 6)
TABLE = "id,body,kind\n" + "\n".join(f"{n},{line},{line.split()[1]}" for n, line in enumerate(TEXT.split("\n")))


def upload(tab, name, text):
    return tab.set("Text", "upload").upload("Your files", name, text)


def figure(tab, label):
    return next(each.value for each in tab.app.metric if each.label == label)


def test_a_tables_column_and_rows_are_chosen_beside_it_and_block_no_other_text(tab):
    page = upload(tab("corpus", corpus="paste"), "a.csv", TABLE)
    assert (page.control("Column").value, figure(page, "Documents")) == ("body", "12")
    page.set("Only rows where", "kind=cat")
    assert figure(page, "Documents") == "6" and "Kept the 6 of 12 rows" in page.text
    assert "Only rows where" in page.set("Only rows where", "sort=cat").text and "--" not in page.text
    page.set("Column", "kind")
    assert figure(upload(page, "a.txt", TEXT), "Tokens") == "72"
    assert figure(page.set("Text", "chinese"), "Documents") == "2,400" and "Document 5" in page.text


def test_a_table_with_no_header_offers_its_columns_by_their_cells(tab):
    page = upload(tab("corpus", corpus="paste"), "a.csv", TABLE.partition("\n")[2])
    assert (page.control("Column").value, figure(page, "Documents")) == ("2", "12")
    assert "3: cat | dog | cat" in page.control("Column").options


def test_stop_words_come_from_an_upload_and_never_from_a_path(tab, tmp_path):
    (tmp_path / "list.txt").write_text("the")
    page = upload(tab("corpus", corpus="paste", stop_words=str(tmp_path / "list.txt")), "a.txt", TEXT)
    assert "upload the list on the Corpus page" in page.text
    page.app.file_uploader(key="stop_word_file").set_value(("list.txt", b"the\r\non", "text/plain"))
    page.redraw()
    assert (page.control("Stop words").value, figure(page, "Tokens")) == ("the on", "36")


def test_a_saved_text_takes_more_stop_words_and_refuses_what_needs_its_file(tab):
    train(engine.load_corpus(text=TEXT, stop_words="on"), "lsa", dim=2)
    page = tab("corpus", corpus="saved")
    assert (page.control("Stop words").value, figure(page, "Tokens")) == ("on", "60")
    assert figure(page.set("Stop words", "on, the"), "Tokens") == "36"
    assert "Set “Tokenizer” back to auto" in page.set("Tokenizer", "characters").text


def test_cloning_a_run_of_an_upload_goes_back_to_the_upload(tab):
    train(engine.load_corpus(Source.from_text(TEXT, "a.txt")), "lsa", dim=2)
    for text, choice in ((TEXT, "upload"), (f"{TEXT} and more", "saved")):
        page = upload(tab("corpus", corpus="paste"), "a.txt", text).go("runs").press("Clone settings")
        assert page.control("Text").value == choice
        assert figure(tab("corpus", **page.address), "Tokens") == "72"


def test_pasted_text_outlasts_a_reload_for_its_owner_only(tab):
    address = tab("corpus", corpus="paste").set("Your text", TEXT).address
    assert tab("corpus", **address).control("Your text").value == TEXT
    other = Workspace()
    other.owner = "someone else"
    assert tab("corpus", workspace=other, **address).control("Your text").value == ""


def test_the_importer_offers_an_archives_files_and_a_word_limit(tab):
    runs = tab("runs")
    data = (DATA / "cases" / "reported" / "glove-two-sizes.zip").read_bytes()
    runs.set("Vectors, or an exported run", ("glove.zip", data, "application/zip"))
    assert runs.control("File in the archive").options == ["g.4d.txt", "g.8d.txt"]
    assert runs.control("Words to take").value == 50_000
    runs.set("File in the archive", "g.8d.txt").set("Words to take", 2).press("Import")
    assert "Imported g.8d.txt: 2 words of 8 dimensions. Took the first 2" in runs.text
    assert [run.id for run in runtime.runs()[0]] == [runs.view.open]
