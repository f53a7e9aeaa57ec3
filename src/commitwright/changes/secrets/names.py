"""Whether a name means a secret, judged by its words in any spelling: DB_PASSWORD, dbPassword, db.password."""

import re
from enum import IntEnum
from functools import lru_cache

from commitwright.patterns import lazy_regex


class Secrecy(IntEnum):
    """Which literals are hidden when a name is given them."""

    NONE = 0
    GENERATED = 1
    """Those that look machine-made. For names with ordinary uses too, such as `key` and `next_token`."""
    ONE_WORD = 2
    """Any without a space. For tokens and keys."""
    ANY = 3
    """Phrases too. For passwords."""


HINTS = (
    *("pass", "pw", "psk", "psw", "secret", "token", "key", "cred", "auth"),
    *("identified", "login", "salt", "pepper", "cookie", "session", "mnemonic", "_pat", "getconnection", "signin"),
)
"""Every name that means a secret has one of these in it."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WORD = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PASSWORD = lazy_regex(r"\w*(?:pass(?:wor[dt]|wd|phrase|code)|secret(?:key)?)s?|psw(?:or)?d|identified")
_TOKEN = lazy_regex(
    r"\w*token|(?:db|user|admin|root|store|key|require"
    r"|ssh|smtp|mail|ftp|master|pg|sql|bind|secret|hash|check)?(?:pass|pwd?)"
    r"|psk|creds|credentials?|authorization|masterauth|(?:api|access|private|priv|app|auth|license|signing|master)keys?"
)
_AMBIGUOUS = _set(
    "key keys tokens auth oauth login salt pepper cookie session sessionid mnemonic pat passkey authenticate"
)
# Before `key`, `tokens` or `auth`, these make it a credential.
_CREDENTIAL_KINDS = _set(
    """access account admin aes api app application auth aws azure basic bearer bot cipher client consumer crypt crypto
    decryption deploy enc encryption gh github gitlab gpg hmac jwt licence license master npm oauth openai personal
    preshared priv private refresh rsa sendgrid service shared sign signing slack ssh stripe subscription webhook"""
)
# Before the telling word, these make it an action, a flag or a caption.
_ACTIONS = _set(
    """allow ask change check create enter error errors forget forgot forgotten generate has hide is label labels
    lost mask max min missing no num recover render require required reset show toggle use"""
)
# Before `token` or `pass`, these make it a term of lexers, compilers and language models.
_TERMS = _set(
    """bos brace cancel cancellation close closing cls color css design di empty end eof eos expect expected first
    injection invalid keyword last left lex lexer next open opening operator pad page peek prev previous pub public
    right second sep single special start stop syntax theme total unexpected unk unknown"""
)
_NAMES_OF_PLACES = lazy_regex(r"(?:proxy|fastcgi|grpc|uwsgi)_pass|existingSecret")
_LOGS_IN = lazy_regex(r".*(?:getConnection|[sS]ignIn)")
_VALUE_KEY = lazy_regex(r"(?:env_?)?default(?:_?value)?|(?:return_?)?value|fallback|initial|with|new|example", re.I)
# After the telling word, these make it a fact about a secret.
_ATTRIBUTES = _set(
    """age alg algo algorithm alias annotation arg arn attr attribute auth authentication backend btn button cache
    callback changed char characters chars charset class cmd col color column command count description desc dialog
    dir directory domain element email enabled encoder encoding endpoint engine env err error errors event
    expiration expires expiry field fields file filename flag folder form format handler hasher hashers header help
    helper hint host icon id ids index input invalid issuer kind label len length lifetime limit link list location
    manager max message method min mismatch mode model module msg name names namespace option page param parameter
    path pattern placeholder plugin policy port prefix prompt property provider re recovery ref regex regexp region
    required requirements reset role route rule rules scheme scope screen selector separator service size source
    state status stdin storage store strategy strength style suffix table template text time timeout title tooltip
    ttl type types uri url user username validation validator validators var variable version view visibility
    warning"""
)
# After the telling word, these only say which one it is.
_VARIANTS = _set(
    """a b backup base ci confirm confirmation default dev development hash hex key live local new old plain plaintext
    primary prod production qa raw sandbox secondary stage staging str string test testing uat v val value"""
)


def has_hint(text: str) -> bool:
    lowered = text.lower()
    return any(hint in lowered for hint in HINTS)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def secrecy_of(name: str) -> Secrecy:
    if _NAMES_OF_PLACES.fullmatch(name) or _LOGS_IN.fullmatch(name):
        return Secrecy.GENERATED
    words = words_of(name)
    return max((_secrecy(words, place, name.isupper()) for place in range(len(words))), default=Secrecy.NONE)


def is_attribute(word: str) -> bool:
    """Whether it is a word such as `email` or `label`, which stands beside `password` in a list of fields."""
    return word.lower() in _ATTRIBUTES


def is_plural(name: str) -> bool:
    return name.lower().endswith(("passwords", "secrets", "keys", "tokens"))


def is_variant(word: str) -> bool:
    """Whether it is a word such as `prod`, which picks one of several values."""
    return word.lower() in _VARIANTS


def is_qualified(name: str) -> bool:
    """Whether it says what the key or token is for, as `api_token` does."""
    return not _CREDENTIAL_KINDS.isdisjoint(words_of(name))


def holds_value(key: str) -> bool:
    """Whether a field or an argument with this name has the value of the setting that it belongs to."""
    return bool(_VALUE_KEY.fullmatch(key))


def has_secret(name: str, key: str) -> bool:
    """For a field under a secret's name. The settings of one secret are no secrets, but each of several secrets is."""
    return holds_value(key) or (is_plural(name) and not is_attribute(key))


def _secrecy(words: list[str], place: int, constant: bool) -> Secrecy:
    word, before, after = words[place], words[place - 1] if place else "", set(words[place + 1 :])
    qualified = before in _CREDENTIAL_KINDS
    if _PASSWORD.fullmatch(word):
        level = Secrecy.ANY
    elif _TOKEN.fullmatch(word) or (qualified and word in ("key", "keys", "tokens", "pat")):
        level = Secrecy.ONE_WORD
    else:
        return Secrecy.GENERATED if word in _AMBIGUOUS else Secrecy.NONE
    # MYSQL_PASSWORD_FILE is a path, but in SMTP_PASSWORD_USER2 or PASSWORD_AUTH_PROD the last word picks a password.
    describes = after & _ATTRIBUTES and not (words[-1] in ("prod", "production", "staging", "dev") and constant)
    if describes or before in _ACTIONS or (before in _TERMS and level < Secrecy.ANY):
        return Secrecy.GENERATED
    if after <= _VARIANTS:
        return level
    return Secrecy.ONE_WORD if level == Secrecy.ANY or qualified or (constant and before) else Secrecy.GENERATED
