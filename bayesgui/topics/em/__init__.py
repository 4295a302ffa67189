"""EM for Gaussian mixtures."""

from bayesgui.data.table import Table
from bayesgui.topics.em import fit, presets, sheets
from bayesgui.topics.em.result import solve
from bayesgui.topics.em.spec import EmSpec, go_to, restarted
from bayesgui.topics.topic import Sheet, Topic


def _adopt(spec: EmSpec, _: Table) -> EmSpec:
    return restarted(spec, columns=None, across="", up="", row=None)


TOPIC = Topic(
    opening=presets.OPENING,
    solve=solve,
    adopt=_adopt,
    presets=presets.PRESETS,
    go_to=go_to,
    pin=fit.pin,
    sheets=(Sheet("memberships", sheets.memberships), Sheet("parameters", sheets.parameters)),
)
