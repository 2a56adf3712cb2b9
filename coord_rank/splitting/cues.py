"""The words by which the splitter tells how a phrase is to be read. All are in lower case."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATION = _words("""no not n't never without nor neither none nothing nobody deny denies denied
    denying lack lacks lacked lacking absence negative fail fails failed unable cannot""")
# These deny only with the word that follows: "failed to", but not "failed samples".
NEGATION_BEFORE = {"negative": "for", "fail": "to", "fails": "to", "failed": "to"}
# These deny their own object, and nothing past the next preposition or verb.
LOCAL_NEGATION = _words("without absence negative lack lacks lacked lacking")
PREPOSITIONS = _words("in on at for with by from to into during before after under over")
NEW_CLAUSE = _words("""; : ( -- that which who whom whose where why how whether because although
    though while whereas since but so""")
CONDITION = _words("if unless when whenever until once whether provided")
EXHAUSTIVE = _words("""only solely exclusively restricted confined limited except exception
    exceptions excluding""")
RELATIVE = _words("that which who whom whose where")
BE = _words("is are was were be been being seem seems seemed appear appeared remain remained")
AUXILIARIES = BE | _words("has have had do does did can could may might must will would should")
COUNTS = _words("two three four five six seven eight nine ten both several pair couple")
AMOUNTS = _words("more less fewer greater so not other")
# back and forth, and so on, one and a half, Lee and colleagues
REPEATED = _words("forth fro on over half colleagues coworkers co-workers")
UNITS = _words("% m mm μm nm g mg μg ng mg/ml μg/ml ng/ml ml μl cup cups tbsp tsp parts")
LIKENESS = _words("same similar identical equal equivalent different differ differs differed")
# A verb phrase that opens with one of these has borrowed the verb of the one before.
NO_VERB = _words("the a an this these in on at for with by from of")
POSSESSIVES = _words("its their his her")
# In a subject these pick out what has every conjunct: "Patients with A and B ...".
HAVING = _words("""with by containing expressing carrying bearing having receiving taking given
    without lacking deficient positive negative homozygous heterozygous""")

# Words that make a group of what follows them, and of what they follow.
GROUP_BEFORE = re.compile(
    r"between|among(st)?|(sum|total|ratio|mix|mixture|blend|balance|union|average|complex|pair"
    r"|marriage|merger|fusion|junction|consist|compris|compos|combin|compar|correlat|interact"
    r"|separat|distinguish|connect|link|join|unit|divid|cooperat|synerg|overlap|differenc"
    r"|similariti|relationship|association|interplay|intersect|interface|coupl|cross|align|merg"
    r"|co-?(express|transfect|cultur|stimulat|locali[sz]|incubat|administ|precipitat|occurr?))"
    r"(s|e|es|ed|ing|ion|ions|ation|ison|isons|ence|y|ism|ment)?|(hetero|homo)(di|tri)mers?"
    r"|simultaneous|concomitant|concurrent|relative|overlapping|different(ial)?|distinct|opposite"
)
GROUP_AFTER = re.compile(
    r"together|jointly|respectively|simultaneously|mutually|collectively|alike|apart|in combination"
    r"|each other|one another|the same|in common|(synergistic|cooperative)(ally|ly)?|in concert"
    r"|(interact|cooperat|synergi[sz]|differ|meet|met|agree|overlap|collid|compet|coexist|shar|merg"
    r"|combin|co-?locali[sz]|form|constitut|compris)(e|ed|d)?|account for|make up"
    r"|(leads?|led) to|(demonstrat|indicat|suggest|impli|explain)(e?s|ed)|differentially"
    r"|pairing|interactions?|ratios?|heterodimers?|overlapping|similarly|cross-\w+ed"
)
SYMMETRIC = re.compile(
    r"different|distinct|similar|identical|equal|equivalent|comparable|related|unrelated|linked"
    r"|correlated|compared|combined|mixed|married|separate|separated|independent|compatible"
    r"|incompatible|friends|partners|opposites|interchangeable|homologous|connected|two|three"
    r"|matched|sufficient|enough|indistinguishable|aligned|crossed|mated|pooled|co-\w+ed"
)
