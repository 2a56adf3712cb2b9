"""The closed classes of words, and of parts of words, that grammar needs."""


def word_set(text: str) -> frozenset[str]:
    """An underscore stands for a space."""
    return frozenset(word.replace("_", " ") for word in text.split())


BE = word_set("am is are was were be been being 'm 's 're")
DO = word_set("do does did")
HAVE = word_set("has have had 've 'd")
COPULAS = BE | word_set("become became remain remained")
AUXILIARIES = BE | DO | HAVE | word_set("can could may might must will 'll would shall should")
SUBORDINATORS = word_set("""that if whether because although though while whereas since as when
    after before until unless once so than""")
MARKERS = word_set("both either neither not_only not_just not_merely")
FLOATING = word_set("both all each alike")
# These only say that a conjunct comes on top of, or after, the one before.
ADDITIVE = word_set("also too so yet")
SEQUENTIAL = ADDITIVE | word_set("""then thus hence therefore finally lastly later next even
    especially particularly indeed consequently subsequently""")
CONDITIONS = word_set("if unless when whenever until whether")
QUALIFIERS = CONDITIONS | word_set("""provided assuming depending except subject according say says
    said told asked wrote reported added thought think guess believe suppose""")

# Parts of words
PREFIXES = word_set("""ante anti bi down endo exo extra homo hetero hyper hypo infra inter intra
    macro micro mid mono multi neo non normo over peri poly post pre pro sub super supra tri under
    uni up""")
