"""The words whose meaning bears on how a series is read. Syntax comes from the model."""

import re


def _words(text: str) -> frozenset[str]:
    """An underscore stands for a space."""
    return frozenset(word.replace("_", " ") for word in text.split())


def _inflected(stems: str) -> re.Pattern[str]:
    return re.compile(f"({'|'.join(stems.split())})(e|e?s|e?d|ing)?")


# Function words
BE = _words("am is are was were be been being 'm 's 're")
COPULAS = BE | _words("become became remain remained")
AUXILIARIES = BE | _words("""has have had 've 'd do does did can could may might must will 'll would
    shall should""")
SUBORDINATORS = _words("""that if whether because although though while whereas since as when after
    before until unless once so than""")
ASIDE_OPENERS = _words("which who whom whose where when as with")
FRESH_ASSERTION = _words("; -- because although though whereas while since but")
MARKERS = _words("both either neither not_only not_just not_merely")
FLOATING = _words("both all each alike")
SETTING_OFF = _words(', ; : -- ( ... " respectively')
# These only say that a conjunct comes on top of, or after, the one before.
ADDITIVE = _words("also too so yet")
SEQUENTIAL = ADDITIVE | _words("""then thus hence therefore finally lastly later next even
    especially particularly indeed consequently subsequently""")
EXAMPLES = _words("such_as including like e.g. eg for_example for_instance especially notably")

# Scope
NEGATION = _words("""no not n't never without nor neither none nothing nobody nowhere hardly rarely
    seldom unable""")
NEGATIVE_VERBS = _inflected("fail refus prohibit forbid forbidden")
# These deny each thing that follows, whether "and" or "or" joins them.
DENIALS = _words("""deny denies denied denying lack lacks lacked lacking absence_of lack_of
    negative_for free_of free_from""")
CONDITIONS = _words("if unless when whenever until whether")
QUALIFIERS = CONDITIONS | _words("""provided assuming depending except subject according say says
    said told asked wrote reported added thought think guess believe suppose""")
EXHAUSTIVE = _words("only solely exclusively except excluding exception confined restricted than")
UNIVERSAL = _words("all any every each those anyone anything everyone everything whoever")

# Groups
GROUP_NOUNS = _inflected("""sum total ratio mix mixtur blend balanc combination union averag pair
    coupl marriag merger fusion junction intersection interplay interaction comparison alliance
    coalition partnership composit hybrid string sequenc set array group team consortium rest middle
    corner""")
GROUP_VERBS = _inflected("""combin mix blend whisk cream merg unit unif(y|ie) join link connect
    integrat compar contrast distinguish separat balanc reconcil confus swap alternat consist
    compris compos divid split mean meant defin co-\\w+""")
GROUP_ADJECTIVES = _words("""combined total joint simultaneous concurrent concomitant same
    respective mutual relative""")
COMPARISONS = _inflected("equal similar identical different differ comparabl var(y|ie) match")
GROUP_ADVERBS = re.compile(
    r"\b(together(?! with)|jointly|simultaneously|mutually|collectively|apart(?! from)"
    r"|each other|one another|the same(?! time)|side by side"
    r"|in (total|all$|common|combination|concert|balance|conflict|agreement))\b"
)
RECIPROCAL = _inflected("""meet met agree disagree differ interact cooperat collaborat collid compet
    coexist overlap shar merg combin unit marr(y|ie) divorc argu fought form constitut compris
    total(l)? co-\\w+ different distinct similar identical equal equivalent comparabl (un)?relat
    link align correlat compar mix separat independent (in)?compatibl interchangeabl connect match
    sufficient enough friend partner brother sister twin cousin neighbou?r rival enemie allie
    colleague lover opposite synonym coupl pair team""")
# With an object, these are said of each: "Al and Bo crossed the road".
RECIPROCAL_WITHOUT_OBJECT = _inflected("touch cross intersect kiss embrac clash converg diverg")
MEASURES = _inflected("hundred thousand year month week day hour minute foot feet pound dollar")
AMOUNTS = _words("dozens hundreds thousands millions billions half")

# Fixed expressions
OPEN_ENDS = _words("""so_on so_forth so the_like more less fewer greater above below up over under
    beyond later earlier newer older higher lower not otherwise all such stuff everything whatever
    something whatnot others elsewhere a_half vice_versa etc etc.""")
ASSOCIATES = _words("colleagues coworkers co-workers company co. sons")
LIGHT_VERBS = _words("go goes went come came try go_ahead went_ahead be_sure wait")
COLOURS = _words("black white red green blue yellow brown grey gray pink purple orange gold silver")
PAIRS = _words("""back_forth to_fro up_down in_out ins_outs on_off off_on now_then now_again
    here_there by_large each_every one_only first_foremost null_void trial_error pros_cons ups_downs
    terms_conditions checks_balances law_order wear_tear bed_breakfast fish_chips mac_cheese
    macaroni_cheese rock_roll head_neck drag_drop flesh_blood far_wide ladies_gentlemen
    trinidad_tobago bosnia_herzegovina antigua_barbuda""")

# Parts of words
PREFIXES = _words("""ante anti bi down endo exo extra homo hetero hyper hypo infra inter intra macro
    micro mid mono multi neo non normo over peri poly post pre pro sub super supra tri under uni
    up""")
UNITS = _words("g kg mg mcg µg μg ng l dl ml µl μl mol mmol m m2 cm km s min h hr hour d day week")
