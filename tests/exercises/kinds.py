from bayesgui import catalogue
from bayesgui.exercises.kinds import kinds_of


def all_kinds():
    return {kind.key: kind for topic in catalogue.TITLES for kind in kinds_of(topic)}
