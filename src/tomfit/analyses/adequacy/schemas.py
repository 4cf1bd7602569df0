"""The tables of the check of adequacy."""

from tomfit.tables import schema, with_interval

_SHARES = ("outside", "theory_of_mind", "theory_of_mind_unchecked")

SCHEMAS = {
    "adequacy": schema(
        "player group condition verdict best_challenger description",
        " ".join([*map(with_interval, _SHARES), "followers", "largest_error"]),
        "subjects",
        "converged",
    ),
    "behaviour": schema(
        "player group condition measure", "observed predicted lower upper", "first last subjects"
    ),
}
