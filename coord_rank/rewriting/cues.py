"""The words whose meaning bears on how a series is read. Syntax comes from the model."""

import re

from coord_rank.rewriting.function_words import word_set


def _inflected(stems: str) -> re.Pattern[str]:
    return re.compile(f"({'|'.join(stems.split())})(e|e?s|e?d|ing)?")


# Scope
ASIDE_OPENERS = word_set("which who whom whose where when as with")
FRESH_ASSERTION = word_set("; -- because although though whereas while since but")
EXAMPLES = word_set("such_as including like e.g. eg for_example for_instance especially notably")
NEGATION = word_set("""no not n't never without nor neither none nothing nobody nowhere hardly
    rarely seldom unable""")
NEGATIVE_VERBS = _inflected("fail refus prohibit forbid forbidden")
# These deny each thing that follows, whether "and" or "or" joins them.
DENIALS = word_set("""deny denies denied denying lack lacks lacked lacking absence_of lack_of
    negative_for free_of free_from""")
EXHAUSTIVE = word_set("only solely exclusively except excluding exception confined restricted than")
UNIVERSAL = word_set("all any every each those anyone anything everyone everything whoever")

# Groups
GROUP_NOUNS = _inflected("""sum total ratio mix mixtur blend balanc combination union averag pair
    coupl marriag merger fusion junction intersection interplay interaction comparison alliance
    coalition partnership composit hybrid string sequenc set array group team consortium rest middle
    corner""")
GROUP_VERBS = _inflected("""combin mix blend whisk cream merg unit unif(y|ie) join link connect
    integrat compar contrast distinguish separat balanc reconcil confus swap alternat consist
    compris compos divid split mean meant defin co-\\w+""")
GROUP_ADJECTIVES = word_set("""combined total joint simultaneous concurrent concomitant same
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
AMOUNTS = word_set("dozens hundreds thousands millions billions half")

# Fixed expressions
OPEN_ENDS = word_set("""so_on so_forth so the_like more less fewer greater above below up over under
    beyond later earlier newer older higher lower not otherwise all such stuff everything whatever
    something whatnot others elsewhere a_half vice_versa etc etc.""")
ASSOCIATES = word_set("colleagues coworkers co-workers company co. sons")
LIGHT_VERBS = word_set("go goes went come came try go_ahead went_ahead be_sure wait")
COLOURS = word_set(
    "black white red green blue yellow brown grey gray pink purple orange gold silver"
)
PAIRS = word_set("""back_forth to_fro up_down in_out ins_outs on_off off_on now_then now_again
    here_there by_large each_every one_only first_foremost null_void trial_error pros_cons ups_downs
    terms_conditions checks_balances law_order wear_tear bed_breakfast fish_chips mac_cheese
    macaroni_cheese rock_roll head_neck drag_drop flesh_blood far_wide ladies_gentlemen
    trinidad_tobago bosnia_herzegovina antigua_barbuda""")
