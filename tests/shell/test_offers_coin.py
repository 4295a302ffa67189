"""A file that is opened from the coin is offered to the coin."""

from msgspec.structs import replace

from bayesgui.documents.document import Document
from bayesgui.models.offers import offers_for
from tests.data.cells import table_of


def test_a_coin_with_typed_tosses_takes_a_table_of_counts():
    table = table_of("Admit,Gender,Freq\nyes,m,1198\nno,m,1493\nyes,f,557\nno,f,1278")
    document = Document()
    assert offers_for(table, document, "bayes").first == "naive-bayes"
    coin = document.with_spec("bayes", replace(document.spec("bayes"), mode="coin"))
    assert offers_for(table, coin, "bayes").first == "bayes"
