"""Where a value without quotes ends, and whether it is a literal at all."""

import re

from commitwright.patterns import lazy_regex

_YAML_PREFIX = r"[ \t]*+(?:&\w+[ ]+|!!\w+[ ]+)?"  # an anchor or a tag

QUOTE_AHEAD = lazy_regex(rf"""{_YAML_PREFIX}(?=(?:[a-zA-Z@$]|\(|\[\s*)?["'])""")
WORD = lazy_regex(
    rf"""{_YAML_PREFIX}(?P<value>
        (?:(?i:bearer|basic|token|bot|apikey)[ ]+)?
        (?: \$?\{{\{{.*?\}}\}} | \$\{{[^{{}}\n]*\}} | \$\(.* | <[\w -]+>  # a placeholder, spaces and all
          | \[REDACTED[:\d]*\]
          | \(\w+\) | \[\w+\] | \{{\w+\}}
          | [^\s"'`<,;&)\]}}\\\0]
          | [,;&)\]}}\\<](?![\s/&"',;)\]}}]|[\w. ]+=|$)  # punctuation, unless it ends the value or starts the next
        )+
    )""",
    re.M | re.X,
)
REST_OF_LINE = lazy_regex(
    rf"""{_YAML_PREFIX}(?P<value>.+?)
    (?= (?<![ \t])[ \t]+[\#;\\]  # a comment, or a continued line
      | [;&][\w ]+=              # the next setting of a connection string
      | (?<![ \t])[,;]?[ \t]*+$
    )""",
    re.M | re.X,
)
NOT_A_LITERAL = lazy_regex(
    r"""(?![\w.]*+(?:\(\w+\)|\{\w+\}|\[\w+\])[\w!@\#%^*])  # text goes on after the bracket, as in p(a)ss
    (?: [{\[(=]                          # a list, a mapping or a group
      | [\w.]+[(\[]                      # a call or a subscript
      | \*\w+$ | ![A-Za-z:]+[ ]          # an alias or a tag of YAML
      | (?:await|new|lambda|function)[ ]
      | -{1,2}[a-z]                      # the next flag
    )""",
    re.X,
)
