"""Credentials that are known by their own shape, with no label: mostly by the prefix that their issuer gives them."""

import re
import string

_PREFIXES = r"""
    sk- [sr]k_(?:live|test|prod)_ gh[pousr]_ github_pat_ gl(?:pat|dt|rt|ptt|cbt|ft|ffct|imt|agent|oas|soat)- xox[a-z]-
    xapp- xai- gsk_ hf_ api_org_ rai_ lsv2_ whsec_ npm_ pypi- rubygems_ do[opr]_v1_ shp(?:at|ca|pa|ss)_
    sq0(?:atp|csp)- duffel_(?:live|test)_ shippo_(?:live|test)_ fio-u- FLWSECK(?:_TEST)?- fo1_ glsa_ HRKU- ico-
    lin_api_ NR(?:AK|II)- AGE-SECRET-KEY- p8e- CLOJARS_ pplx- pscale_(?:tkn|pw|oauth)_ PMAK- pnu_ pul- rdme_ tk-us-
    xkeysib- sntryu_ sm_(?:aat|pat|sat)_ tfp_ GOCSPX- r8_ tvly- pcsk_ nvapi- sbp_ sb_secret_ GR1348941 ntn_ sgp_
    s-s4t2(?:ud|af)- FLWPUBK_TEST-
"""
_BASE64_PREFIXES = r"""
    ops_eyJ glc_ sntrys_ fm[12][ar]?_ ABSK bedrock-api-key- ATATT3 eyJrIjoi ZXlK
"""
_WHOLE = r"""
    AIza[\w-]{35} (?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\b LTAI[A-Za-z0-9]{20}\b dapi[a-f0-9]{32}(?:-\d)?\b
    SK[0-9a-fA-F]{32}\b EZ[AT]K[A-Za-z0-9]{54} (?:AKCp|cmVmd)[A-Za-z0-9]{59,} EAA[ACM][\w-]{36,}
    eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]* [0-9a-f]{32}-us\d{1,2}\b [MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,}
    A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5} API-[A-Z0-9]{26}\b 4b1d[A-Za-z0-9]{38}\b \w{6}_\w{29}_mmk\b
"""
_LEADS = r"""
    SG\. hv[sb]\. dp\.(?:pt|st|ct|sa)\. dt0c01\. ya29\. \.atlasv1\. sha256~ v1\.(?=0-) \d{5}:(?=AA) \b[ps]at\.
    \bpat\w{14}\. \w{3}\dQ~ \d{15}\| _session=
"""
"""These end in punctuation, so they are found by looking back from the long word that follows."""

_NOT_WORDS = r"(?![a-z]{1,16}[_-][a-z_-]*(?![\w-]))"
"""`hf_hub_download_with_retries` is a function."""
_DOTTED = r"[\w-]{16,}(?:[.~=]{1,2}[\w-]{4,})*=*"
_SHAPE = "|".join(
    [
        rf"(?:{'|'.join(_PREFIXES.split())}){_NOT_WORDS}{_DOTTED}",
        rf"(?:{'|'.join(_BASE64_PREFIXES.split())}){_NOT_WORDS}[\w+/=-]{{30,}}",
        *_WHOLE.split(),
        rf"(?:{'|'.join(f'(?<={lead})' for lead in _LEADS.split())})(?=[\w-]{{19}}){_DOTTED}",
    ]
)
AFTER_ESCAPE = r"(?<=\\[nrt])|(?<=%[0-9A-F]{2})"
"""In a `repr`, a URL or JSON that was cut off, the gap before a secret ends in a letter or digit."""
PATTERN = rf"(?:(?<![\w-])|{AFTER_ESCAPE})(?:{_SHAPE})"

_WORDS = bytes(ord("x" if chr(byte) in f"{string.ascii_letters}{string.digits}_-" else " ") for byte in range(256))
_LONG_WORD = b"x" * 19
_AT_WORD = re.compile(rf"(?:{_SHAPE})|(?:(?<=\\)(?:u\w{{4}}|[bfnrt])|(?<=%)\w\w)(?:{_SHAPE})".encode())


def clue(encoded: bytes, _folded: bytes) -> bool:
    """Trying the shapes only where a long word starts costs the same for a hundred of them as for one."""
    words, at = encoded.translate(_WORDS), 0
    while at >= 0 and (at := words.find(_LONG_WORD, at)) >= 0:
        if _AT_WORD.match(encoded, at):
            return True
        at = words.find(b" ", at)
    return False
