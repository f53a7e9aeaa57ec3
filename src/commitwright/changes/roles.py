"""What a file is for, judged by its path alone."""

from typing import Literal

from commitwright.patterns import lazy_regex

Role = Literal["secret", "lock", "generated", "changelog", "ci", "test", "docs", "build", "data", "config", "source"]

_SETTINGS = r"(json|ya?ml|toml|ini|cfg|conf|properties|txt|csv|xml)"
_COPY = r"([._-](bak|backup|old|orig|save|copy|local|dev|staging|prod|production|\d+)|~){0,3}"

# The first pattern that matches the lower-cased path decides.
_PATTERNS: dict[Role, str] = {
    "secret": rf"((^|/)(\.env(rc|[._-][^/]*)?|id_(rsa|dsa|ecdsa|ed25519)|[._]netrc|kubeconfig|\.kube/config"
    rf"|\.?(pgpass|pypirc|htpasswd|git-credentials|dockercfg|vault[_-]pass\w*)|([\w.-]*[._-])?(passwords?|token|api[_-]?key)\.txt"
    rf"|([\w.-]*[._-])?(credentials|secrets?)(([._-][\w.-]*)?\.{_SETTINGS})?|\.?secrets?/[\w-]+(\.{_SETTINGS})?)"
    rf"|\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars(\.json)?|tfstate)){_COPY}$",
    "lock": r"\.lock[b]?$|\.lockfile$|[-.]lock\.(json|ya?ml|hcl|toml)$|(^|/)(go\.sum|npm-shrinkwrap\.json)$",
    "generated": r"\.(min\.(js|css)|map)$|(^|/)(dist|vendor|node_modules)/|_pb2\.py$|\.pb\.go$",
    "changelog": r"(^|/)(change(log|s)|history|news|release[-_]notes)(\.(md|rst|txt|adoc))?$"
    r"|(^|/)(\.changeset|changelog\.d|newsfragments)/",
    "ci": r"(^|/)(\.github/(workflows|actions)|\.circleci|\.ci|\.buildkite)/"
    r"|(^|/)(\.travis|\.gitlab-ci|\.?appveyor|azure-pipelines)\.ya?ml$|(^|/)jenkinsfile$",
    "test": r"(^|/)(tests?|specs?|__tests?__|__snapshots__|e2e|fixtures?|testdata)/|(^|/)(test_[^/]*|conftest\.py)$"
    r"|[._-](test|spec|test-d)s?\.\w+$|\.snap$",
    "docs": r"\.(md|mdx|rst|adoc|ngdoc)$|(^|/)(docs?|documentation)/|(^|/)(readme|licen[sc]e|authors|notice)(\.txt)?$",
    "build": r"(^|/)(package\.json|pyproject\.toml|setup\.(py|cfg)|(requirements|constraints)[^/]*\.(txt|in)"
    r"|cargo\.toml|go\.mod|pom\.xml|gemfile|makefile|dockerfile|cmakelists\.txt|composer\.json"
    r"|pnpm-workspace\.yaml)$|\.gradle(\.kts)?$",
    "data": r"\.(csv|tsv|jsonl|ndjson|parquet|svg|png|jpe?g|gif|ico|webp|pdf|woff2?|ttf|zip|gz|bin|dat|log)$",
    "config": r"\.(json[c5]?|ya?ml|toml|ini|cfg|conf|properties|xml)$|(^|/)\.[^/]+$",
}
_COMPILED = {role: lazy_regex(pattern) for role, pattern in _PATTERNS.items()}


def role_of(path: str) -> Role:
    lowered = path.lower()
    return next((role for role, pattern in _COMPILED.items() if pattern.search(lowered)), "source")
