"""The `hreflang` codes that Google takes: fewer than BCP 47 allows."""

import re

# ISO 639-1.
_LANGUAGE = (
    "a[abefkmnrsvyz]|b[aeghimnors]|c[aehorsuvy]|d[aevz]|e[elnostu]|f[afijory]|g[adlnuv]"
    "|h[aeiortuyz]|i[adegikostu]|j[av]|k[agijklmnorsuvwy]|l[abginotuv]|m[ghiklnrsty]"
    "|n[abdeglnorvy]|o[cjmrs]|p[ailst]|qu|r[mnouw]|s[acdegiklmnoqrstuvw]"
    "|t[aeghiklnorstwy]|u[gkrz]|v[eio]|w[ao]|xh|y[io]|z[ahu]"
)
# The assigned codes of ISO 3166-1, so neither "uk" nor "eu" nor "419".
_REGION = (
    "a[defgilmoqrstuwxz]|b[abdefghijlmnoqrstvwyz]|c[acdfghiklmnoruvwxyz]|d[ejkmoz]"
    "|e[ceghrst]|f[ijkmor]|g[abdefghilmnpqrstuwy]|h[kmnrtu]|i[delmnoqrst]|j[emop]"
    "|k[eghimnprwyz]|l[abcikrstuvy]|m[acdefghklmnopqrstuvwxyz]|n[acefgilopruz]|om"
    "|p[aefghklmnrstwy]|qa|r[eosuw]|s[abcdeghijklmnorstvxyz]|t[cdfghjklmnortvwz]"
    "|u[agmsyz]|v[aceginu]|w[fs]|y[et]|z[amw]"
)
_CODE = rf"(?ai)x-default|(?:{_LANGUAGE})(?:-[a-z]{{4}})?(?:-(?:{_REGION}))?"


def is_hreflang(code: str) -> bool:
    """A language, perhaps with a script and a region, in any case."""
    return re.fullmatch(_CODE, code) is not None
