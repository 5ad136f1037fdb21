"""How the remedies of the core's errors are spelled on the command line, by their topic."""

ADVICE = {
    "column": "The settings are data.text_column and data.id_column.",
    "crash": "Set RELSIFT_DEBUG=1 for the traceback.",
    "encoding": "The setting is encoding, as in encoding=cp1251.",
    "facts": "A table of facts is given with --facts, or one of relations with --relations.",
    "format": "The setting is data.format.",
    "names": "A table of names is given with --names.",
    "prose": "To read a column all the same, set data.text_column.",
    "relations": "Their tables are given with --relations and --facts.",
    "settings": "`relsift plugins` explains the settings.",
}
