"""Secrets are hidden in every way of writing one, and nothing else is."""

import random
import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.changes.diff import parse
from commitwright.changes.secrets import adds_secret, redact, redact_patch

MASK = r"\[REDACTED(?::\d+)?\]"

# § stands for the secret.
WAYS = {
    "settings.py": [
        "DB_PASSWORD_PROD = '§'",
        'password: str = "§"',
        'PASSWORD: Final[str] = b"§"',
        'self.api_key = "§"',
        'config["db"]["password"] = "§"',
        'connect(user="app", password="§", port=5432)',
        'def connect(password="§", retries=3):',
        '{"user": "app", "passwd": "§"}',
        'SECRET_KEY = os.environ.get("SECRET_KEY", "§")',
        'pw = os.getenv("DB_LOGIN") or "§"',
        'password = SecretStr("§")',
        'password: str = Field(default="§", description="The login")',
        'PASSWORD = (\n    "§"\n)',
        'PASSWORD = """§"""',
        'PASSWORD = """\n§\n"""',
        'PASSWORD = \\\n    "§"',
        'if password == "§":',
        'API_KEYS = ["§"]',
        'PASSWORDS = {"app": "§"}',
        'requests.get(url, auth=("app", "§"))',
        'HTTPBasicAuth("app", "§")',
        'parser.add_argument("--password", default="§")',
        'user.set_password("§")',
        'os.environ.setdefault("DB_PASSWORD", "§")',
        'DSN = "host=db password=§ sslmode=require"',
        'BODY = \'{"password": "§"}\'',
        'BODY = "{\\"password\\": \\"§\\"}"',
        'headers = {"Authorization": "Token §"}',
        "# password: §",
        'CONFIG = """\ndb:\n  password: §\n"""',
        'token = "§"',
        'password, port = "§", 5432',
    ],
    "app.ts": [
        "const dbPassword: string = '§';",
        "const apiKey = `§`;",
        "const secret = process.env.JWT_SECRET || '§';",
        "const key = process.env.STRIPE_SECRET ?? '§';",
        "auth: { user: 'app', pass: '§' },",
        "const clientSecret =\n  '§';",
        "xhr.setRequestHeader('X-Api-Key', '§');",
        '<Login password="§" user="app" />',
        "const password = isLocal ? '§' : read();",
        "fetch('https://example.com/v1?api_key=§&page=2');",
        "const secret = Buffer.from('§', 'base64');",
    ],
    "wp-config.php": [
        "define('DB_PASSWORD', '§');",
        "define( 'AUTH_KEY',  '§' );",
        "'password' => env('DB_PW', '§'),",
        "$db_pass = '§';",
    ],
    "main.rs": [
        'const PASSWORD: &str = "§";',
        'static TOKEN: &\'static str = "§";',
        'password: String::from("§"),',
        'let secret = r#"§"#;',
        'let password = env::var("PW").unwrap_or("§".into());',
    ],
    "main.go": [
        'password := "§"',
        'var apiToken string = "§"',
        'Password: "§",',
        'jwtSecret = []byte("§")',
        'sql.Open("mysql", "app:§@tcp(db)/app")',
    ],
    "Db.java": [
        'static final String DB_PASSWORD = "§";',
        'props.put("password", "§");',
        'source.setPassword("§");',
        'builder.password("§").build();',
        'char[] password = "§".toCharArray();',
        'Map.of("user", "app", "password", "§");',
    ],
    "Db.cs": [
        'public string Password { get; set; } = "§";',
        'var link = @"Server=db;Password=§;User Id=app";',
        '{ "Password", "§" },',
    ],
    "Db.vb": ['Dim password As String = "§"'],
    "Db.kt": ['private val apiSecret: String? = "§"'],
    "wifi.h": [
        '#define WIFI_PASSWORD "§"',
        'const char password[] = "§";',
        'const char *psk = "§";',
        'std::string password{"§"};',
        'std::string password("§");',
    ],
    "Db.m": ['NSString *const kApiKey = @"§";'],
    "db.rb": [
        ':password => "§"',
        "ENV['SECRET_KEY_BASE'] ||= '§'",
        'set :db_password, "§"',
        "password = <<~TEXT\n  §\nTEXT",
    ],
    "db.ex": ['@password "§"'],
    "db.R": ['db_password <- "§"'],
    "db.clj": ['(def db-password "§")', '{:password "§"}'],
    "build.gradle": ['storePassword "§"'],
    "users.sql": [
        "CREATE USER app WITH PASSWORD '§';",
        "CREATE USER 'app' IDENTIFIED BY '§';",
        "INSERT INTO users (name, password, age) VALUES ('app', '§', 3);",
    ],
    "main.tf": ['master_password = "§"', 'variable "db_password" {\n  type = string\n  default = "§"\n}'],
    "deploy.sh": [
        "export API_TOKEN=§",
        "PGPASSWORD=§ psql -h db",
        'local password="§"',
        "tool --password § --verbose",
        "tool --api-key=§ --verbose",
        'DB_PASSWORD="${DB_PASSWORD:-§}"',
        'curl -H "Authorization: Token §" example.com',
        "curl -u app:§ example.com",
        "mysql -u root -p§ app",
        "docker login -u app -p § example.com",
        "docker run -e MYSQL_ROOT_PASSWORD=§ mysql",
    ],
    "config.fish": ["set -gx DB_PASSWORD §"],
    "run.ps1": ['$Password = "§"', '$env:API_TOKEN = "§"', '$password = ConvertTo-SecureString "§" -AsPlainText'],
    "run.bat": ["set DB_PASSWORD=§", 'set "DB_PASSWORD=§"'],
    "Makefile": ["DB_PASSWORD ?= §", "DB_PASSWORD := §"],
    "CMakeLists.txt": ["set(DB_PASSWORD §)"],
    "Dockerfile": ["ENV DB_PASSWORD §", "ARG NPM_TOKEN=§", "ENV USER=app DB_PASSWORD=§ PORT=1"],
    "tests/config.yml": [
        "password: §",
        "password: '§'  # rotated",
        "db: {user: app, password: §}",
        "password: |\n  §\nport: 1",
        "password:\n  §\nport: 1",
        "api_keys:\n  - §\nport: 1",
        "passwords:\n  app: §\nport: 1",
        "password: ${DB_PW:§}",
        "password: &main §",
    ],
    "docs/compose.yml": ["      - POSTGRES_PASSWORD=§", '      - "POSTGRES_PASSWORD=§"', "POSTGRES_PASSWORD: §"],
    "pod.yaml": [
        "- name: DB_PASSWORD\n  value: §\n- name: HOST\n  value: db",
        "- name: HOST\n  value: db\n- value: §\n  name: DB_PASSWORD",
        "kind: Secret\nstringData:\n  first: §\ntype: Opaque",
        "data:\n  first: §\nkind: Secret",
    ],
    "task.json": [
        '{"name": "DB_PASSWORD", "value": "§"}',
        '"client_secret": "§",',
        '"ParameterKey": "DBPassword",\n"ParameterValue": "§"',
    ],
    "study.ipynb": ['"password = \\"§\\"\\n",'],
    "setup.cfg": ["password: §", "password = §"],
    "pyproject.toml": ['password = "§"'],
    "app.properties": ["spring.datasource.password=§"],
    "redis.conf": ["requirepass §"],
    ".npmrc": ["//example.com/:_authToken=§"],
    "pom.xml": [
        "<password>§</password>",
        "<db.password>\n  §\n</db.password>",
        "<password><![CDATA[§]]></password>",
        '<add key="ApiKey" value="§"/>',
        '<string name="api_key">§</string>',
        "<key>Password</key>\n<string>§</string>",
        '<user name="app" password="§"/>',
    ],
    "users.csv": ["name,password,age\napp,§,3"],
    "README.md": [
        "Set `DB_PASSWORD=§` first.",
        "password: §",
        "Authorization: Token §",
        "postgres://app:§@db/app",
        "https://x-access-token:§@example.com/a.git",
        "**Password:** §",
    ],
}

# The value stands apart from its name: deeper in an expression, in another argument or field, or before it.
INDIRECT_WAYS = {
    "a.py": [
        'smtp.login("bot@example.com", "§")',
        'client = Client(api_key=os.getenv("K") or "§")',
        'PROXY_PASSWORD = "§"',
        'previous_password = "§"',
        'settings.update({"mail.password": "§"})',
        'self.assertEqual(user.password, "§")',
        'assert cfg.db_password == "§"',
        'if "§" != password:',
        'if password in ("§",):',
        'hashed = bcrypt.hashpw(b"§", bcrypt.gensalt())',
        'password = base64.b64decode("§").decode()',
        'driver.find_element(By.ID, "password").send_keys("§")',
        'setattr(settings, "API_TOKEN", "§")',
        '@patch("app.settings.SECRET_KEY", new="§")',
        'def password(self):\n    return "§"',
        'password = lambda: "§"',
        'password = {"dev": "§"}[stage]',
        'cmd = ["mysql", "--user", "app", "--password", "§", "shop"]',
        'cmd = ["tool", "--password=§"]',
        'p.add_argument("-u", "--password", type=str, help="The login", default="§")',
        'user, password = "admin", "§"',
    ],
    "a.js": [
        "const password = process.env.CI && '§';",
        "const getPassword = () => '§';",
        "await userEvent.type(screen.getByLabelText(/password/i), '§');",
        "await page.locator('input[name=\"password\"]').fill('§');",
        "$('#password').val('§');",
        "document.querySelector('#password').value = '§';",
        "expect(config.apiKey).toBe('§');",
        "const token = jwt.sign(payload, process.env.JWT_SECRET || '§');",
        "formData.append('password', '§');",
        "program.option('--password <value>', 'database login', '§');",
        "const secret = new TextEncoder().encode('§');",
        "dbPassword: {\n  doc: 'Login',\n  format: String,\n  default: '§',\n},",
        "const password = live ? process.env.PW : '§';",
        "cy.get('#password').type('§');",
    ],
    "a.ts": [
        "const password = <string>'§';",
        "const password = mode === 'dev' ? '§' : mode === 'ci' ? other : read();",
    ],
    "a.tsx": ['<TextField type="password" defaultValue="§" />', "<Chart apiKey={'§'} />"],
    "a.html": ['<meta name="api-key" content="§">', '<div data-api-key="§"></div>'],
    "A.java": [
        'when(config.getPassword()).thenReturn("§");',
        '@ConfigProperty(name = "db.password", defaultValue = "§")',
        'String password = Optional.ofNullable(env).orElse("§");',
        'String password = Optional.ofNullable(env).orElseGet(() -> "§");',
        'public String getPassword() { return "§"; }',
        'if (password.equals("§")) {',
    ],
    "A.kt": ['val password by lazy { "§" }', 'val password = if (debug) "§" else load()', 'val apiKey get() = "§"'],
    "A.cs": [
        'var password = Environment.GetEnvironmentVariable("PW") ?? "§";',
        'var secret = Encoding.UTF8.GetBytes("§");',
    ],
    "a.go": [
        'viper.SetDefault("db.password", "§")',
        'password := cmp.Or(os.Getenv("PW"), "§")',
        'u := url.UserPassword("app", "§")',
    ],
    "a.rs": [
        '#[arg(long, default_value = "§")]\npassword: String,',
        'let password = if dev { "§" } else { read() };',
        'let password = match stage { Dev => "§", _ => read() };',
    ],
    "a.c": ['if (strcmp(password, "§") == 0) {', 'WiFi.begin(ssid, password ? password : "§");'],
    "a.swift": ['request.setValue("§", forHTTPHeaderField: "X-API-Key")'],
    "a.rb": [
        "password = %w[§].first",
        'http_basic_authenticate_with name: "me", password: "§"',
        "let(:password) { '§' }",
    ],
    "a.php": ["$password = $_ENV['PW'] ?? '§';", "$this->type('password', '§');", "'password' => Hash::make('§'),"],
    "a.ex": ['password: System.get_env("PW") || "§",'],
    "a.ml": ['let password = Some "§"'],
    "a.tf": ['password = coalesce(var.pw, "§")', 'set {\n  name  = "auth.rootPassword"\n  value = "§"\n}'],
    "a.sh": [
        "kubectl create secret generic db --from-literal=password=§",
        "helm install db chart --set auth.password=§,auth.user=app",
        '[ "$PASSWORD" = "§" ] && run',
        "git config github.token §",
        "az keyvault secret set --name db-password --value §",
        "htpasswd -b users app §",
        'read -r PASSWORD <<< "§"',
        'echo "§" | docker login --password-stdin',
    ],
    "values.yaml": [
        'password: {{ .Values.pw | default "§" | quote }}',
        'password: {{ "§" | b64enc }}',
        "auth: { jwt: { key: § } }",
    ],
    "compose.yml": [
        "command: [redis-server, --requirepass, §]",
        "args:\n  - --password\n  - §",
        "DbPassword:\n  Type: String\n  Default: §",
        "password: ${{ secrets.PW || '§' }}",
    ],
    "a.xml": [
        "<Parameter>\n  <Name>DbPassword</Name>\n  <Type>String</Type>\n  <Value>§</Value>\n</Parameter>",
        '<entry value="§" key="db.password"/>',
        '<string name="api_key" translatable="false">§</string>',
    ],
    "a.toml": ['[database.password]\nvalue = "§"'],
    "a.sql": ["SELECT set_config('app.jwt_secret', '§', false);"],
    "README.md": ["Log in as `admin` with the password `§`.", "| user | password |\n|---|---|\n| app | § |"],
    "A.scala": ['Map("password" -> "§")'],
    "a.json": ['"Jwt": {\n  "Key": "§"\n}'],
}

ORDINARY = {
    "package.json": [
        '"jsonwebtoken": "^8.5.1",',
        '"generate-password": "~1.7.0 || ^2.0.0",',
        '"js-tokens": "catalog:",',
        '"url": "http://localhost:4873/@scope/name"',
    ],
    "go.mod": ["example.com/telemetry v0.0.0-20260409153401-be6f6cb8b1fa"],
    "Cargo.toml": ['jsonwebtoken = "9"', 'secret = { version = "0.4", features = ["serde"] }'],
    "requirements.txt": ["detect-secrets==1.5.0", "tiktoken>=0.7"],
    "model.yaml": [
        "max_token: 1024",
        "token_ttl: 3600",
        "password_min_length: 12",
        "password_file: /run/secrets/db",
        "password: ${DB_PASSWORD}",
        "password: !secret db_password",
        "secretName: db-login",
        "eos_token: end",
        "tokenizer: bert-base",
        "kind: ConfigMap\ndata:\n  mode: fast",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password",
        "secrets:\n  - db_password",
    ],
    "ci.yml": [
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "id-token: write",
        "persist-credentials: false",
        "secrets: inherit",
        "- name: Check the token format",
    ],
    "en.json": [
        '"forgotPassword": "Forgot your password?",',
        '"forgotPassword": "Help",',
        '"password": "Password",',
        '"confirmPassword": "Confirm password",',
        '"passwordHint": "Eight or more letters"',
    ],
    "auth.py": [
        "token = read_token(request)",
        "password = other",
        'password = request.form["password"]',
        'password = os.environ.get("DB_PASSWORD")',
        'password = getpass("Password: ")',
        'password = input("Your password: ").strip()',
        'token = header.split(" ")[1]',
        'if token == "(":',
        'if token.kind == "name":',
        'token_type = "bearer"',
        'fields = ["password", "email", "token"]',
        'fields = ("username", "password")',
        'log("password: " + mask(password) + " done")',
        'header = f"Bearer {token}"',
        'ACCESS_TOKEN = "access_token"',
        'raise Error("Invalid password: try again")',
        "# The token is checked here",
        "def login(password: str, token: Token | None = None):",
        'if line.startswith("-----BEGIN RSA PRIVATE KEY-----"):\n    return parse(line)',
    ],
    "auth.ts": [
        "password: string;",
        "toOutputFilePathInJS(file);",
        'const TOKEN = /["a-z]+/;',
        "credentials: 'include',",
        "Authorization: `Bearer ${token}`,",
        "password: { type: 'string' },",
        "const name = ok ? token : 'unnamed';",
        "const nextToken = 'comma';",
        "expect(el).toBeInTheDocumentAfterRendering()",
        "import { token } from './token';",
        '<input type="password" name="password" />',
    ],
    "deploy.sh": [
        'PASSWORD="$1"',
        "TOKEN=$(cat token.txt)",
        "echo $PASSWORD | docker login --password-stdin example.com",
        "mkdir -p build",
    ],
    "README.md": [
        "A token: the smallest unit of text.",
        "The password is never stored.",
        "packages/compiler-core/src/parser.ts",
        "Use the `--token` flag.",
    ],
}

# These have the shape of an indirect way, but no secret.
LOOKALIKES = {
    "a.py": [
        'password = kwargs.pop("password", None)',
        'token = request.headers.get("Authorization", "").removeprefix("Bearer ")',
        'if not password: raise ValueError("missing")',
        'secret = vault.read("kv/app")["data"]',
        'password = column("pw", nullable=False)',
        'log.debug("token", extra={"user": name})',
        'self.assertIn("password", form.errors)',
        'password = prompt("Choose a password", hide_input=True)',
        'tokens = ["def", "class", "return"]',
        'api_key = settings.get("openai")',
        'url = reverse("password_reset", args=["abc"])',
        'cursor.execute("UPDATE users SET password = %s", (digest,))',
        'parser.add_argument("--token", "-t", metavar="TOKEN")',
    ],
    "a.js": [
        "const password = form.get('pw');",
        "const token = await getToken({ req, raw: true });",
        "const ok = password && password.length > 8 ? 'strong' : 'weak';",
        "cy.get('#password').should('be.visible');",
        "await page.getByLabel('Password').press('Enter');",
        "res.clearCookie('token', { path: '/' });",
        "const { token, user } = useAuth('admin');",
        "emit('update:password', value);",
        "if (token.type === 'keyword') next();",
        "const secret = t('settings.hidden');",
    ],
    "a.ts": ["const token = inject<string>('session');"],
    "a.tsx": [
        '<label htmlFor="password">Your password</label>',
        '<Input type="password" value={password} onChange={set} />',
        '<Route path="/reset-password" element={<Reset />} />',
    ],
    "a.html": ['<button name="reset_password" type="submit">Reset</button>'],
    "A.java": [
        '@Column(name = "password", length = 60)',
        'String token = header.substring("Bearer ".length());',
        'log.info("Password changed for {}", user);',
    ],
    "a.go": ['password := os.Getenv("PGPW")'],
    "a.rs": ['let token = lexer.next().expect("unexpected end");'],
    "a.rb": ["params.require(:user).permit(:password, :email)"],
    "a.c": ['fprintf(stderr, "bad password: %s\\n", reason);'],
    "a.sh": [
        "export GITHUB_TOKEN",
        "unset DB_PASSWORD API_TOKEN",
        "gh auth login --with-token < token.txt",
        "passwd -l root",
    ],
    "ci.yml": [
        "      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2",
        "        if: ${{ secrets.NPM_TOKEN != '' && github.ref == 'main' }}",
        "      - name: Reset password page",
        "        token: ${{ github.event_name == 'push' && secrets.PAT || github.token }}",
    ],
    ".pre-commit-config.yaml": ["    rev: 2c9f875913ee60ca25ce70243dc24d5b6415598c  # frozen: v4.6.0"],
    "values.yaml": ['  password: {{ include "db.password" . | quote }}'],
    "play.yml": ["  password: \"{{ lookup('env', 'PGPW') }}\""],
    "nginx.conf": ["  proxy_pass backend;"],
    "README.md": ["| `password` | string | The login |", "Set `password` to `null` to turn it off."],
    "locales/de.json": ['"password": "Passwort",'],
    "a.vue": ['<Login :password="form.password" />'],
}


def cases(table):
    return [(path, text) for path, texts in table.items() for text in texts]


def added(text):
    return "@@ -0,0 +1 @@\n" + "\n".join(f"+{line}" for line in text.split("\n"))


def token(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


@pytest.mark.parametrize(("path", "way"), cases(WAYS) + cases(INDIRECT_WAYS))
def test_a_named_value_is_hidden_and_the_code_around_it_stays(path, way):
    for secret in ("Xk9mPq2vLw7z", "opensesame", "my-dev_pass1"):
        patch = added(way.replace("§", secret))
        redacted = redact_patch(patch, path)
        assert re.sub(MASK, "§", redacted) == added(way)
        assert redact_patch(redacted, path) == redacted
        assert adds_secret(patch, path)


@pytest.mark.parametrize(("path", "way"), cases(WAYS) + cases(INDIRECT_WAYS))
def test_an_edit_of_the_value_alone_is_hidden_on_both_sides(path, way):
    lines = [
        f"-{line.replace('§', 'opensesame')}\n+{line.replace('§', 'swordfish')}" if "§" in line else f" {line}"
        for line in way.split("\n")
    ]
    redacted = redact_patch("\n".join(["@@ -1 +1 @@", *lines]), path)
    assert not re.search("sesame|sword(?=fish)", redacted)
    assert len(set(re.findall(MASK, redacted))) == 2


@pytest.mark.parametrize(("path", "text"), cases(ORDINARY) + cases(LOOKALIKES))
def test_what_is_no_secret_stays(path, text):
    assert redact_patch(added(text), path) == added(text)


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("id = {}", "AKIA" + token(16, string.ascii_uppercase)),
        ("use({})", "ghp_" + "a" * 36),
        ("use({})", "glpat-" + "a" * 20),
        ("use({})", "xoxb-" + "1234567890-1234567890-abcdefghij"),
        ("use({})", "sk-ant-" + "api03-abcdefghijklmnop"),
        ("use({})", "eyJhbGciOiJIUzI1NiJ9." + "eyJzdWIiOiIxIn0." + token(20)),
        ('x = "{}"', token(40, string.ascii_letters + string.digits + "/+")),
        ('x = "{}"', token(32, "0123456789abcdef")),
        ('db_password = "{}"', "correct horse"),
        ('db_password = "{}"', "pa$$w{0}rd; #1"),
        ("DB_PASSWORD={}", "123456"),
        ("apiKey = '{}'", "123456"),
        ("password: {}", "p(a)ss9"),
        ('"apiKey": "{}",', "short"),
        ("postgres://me:{}@db/app", "open@sesame"),
        ("postgres://me:{}@db/app", "open/sesame"),
        ("Authorization: Bearer {}", "abc123def456"),
        ("change the password to {}", "Xk9mPq2vLw7z"),
    ],
)
def test_secrets_are_removed_from_prose_and_patches(line, secret):
    for redacted in (redact(f"{line.format(secret)}\n+next"), redact_patch(added(f"{line.format(secret)}\nnext"), "a")):
        assert not any(secret[start : start + 5] in redacted for start in range(len(secret) - 4))
        assert redacted.endswith("\n+next")


def test_the_word_password_is_a_password():
    assert re.sub(MASK, "§", redact_patch(added("password: password"), "a.yml")) == added("password: §")


def test_a_replaced_secret_is_still_a_change():
    patch = "@@ -3,2 +3,2 @@ env:\n - name: DB_PASSWORD\n-  value: changeme\n+  value: opensesame"
    old, new = re.findall(MASK, redact_patch(patch, "pod.yaml"))
    assert old != new
    assert not {old, new} & set(re.findall(MASK, redact_patch(patch, "job.yaml")))


def test_a_secret_is_hidden_in_a_hunk_heading_and_wherever_it_is_repeated():
    patch = "@@ -9,1 +9,1 @@ PASSWORD = 'Tr0ub4dor\n-run()\n+run('Tr0ub4dor')"
    assert "Tr0ub" not in redact_patch(patch, "a.py")


def test_a_kubernetes_secret_is_known_without_its_kind_in_the_hunk():
    patch = "@@ -9,2 +9,2 @@ data:\n   first: YWRtaW4=\n-  second: b2xk\n+  second: bmV3ZXI="
    assert re.sub(MASK, "§", redact_patch(patch, "a.yaml")).endswith("first: §\n-  second: §\n+  second: §")


def test_only_a_new_secret_is_reported():
    assert not adds_secret("@@ -1 +1 @@\n-password = 'opensesame'\n+password = os.environ['PW']", "a.py")
    assert not adds_secret("@@ -1 +1 @@\n-password='opensesame'\n+password = 'opensesame'", "a.py")
    assert not adds_secret(added(f"uses: actions/checkout@{token(40, '0123456789abcdef')}"), "ci.yml")


@pytest.mark.parametrize(
    ("path", "withheld"),
    [
        *(
            (path, True)
            for path in (".env.local", "secrets.prod.yaml", "infra/terraform.tfstate.backup", "tls.key.old")
        ),
        *((path, True) for path in ("prod.secrets.json", "secrets/db", "db_password.txt", "prod.tfvars.json")),
        *((path, False) for path in ("src/secrets.py", "docs/secrets.md", "env.d.ts", "src/secrets/names.py")),
    ],
)
def test_files_of_secrets_are_withheld(path, withheld):
    (file,) = parse(f"diff --git a/{path} b/{path}\n{added('first = opensesame')}")
    assert ("opensesame" not in file.hunks) == withheld


PARTS = [
    "password",
    "token",
    " = ",
    ": ",
    '"',
    "'",
    '"""',
    "(",
    ")",
    "[",
    "{",
    "}",
    ",",
    "<",
    ">",
    "</",
    "\\",
    " ",
    "|",
]
PARTS += ["name", "value", "data:", "kind: Secret", "\n+", "\n-", "\n ", "\n@@ -1 +1 @@ ", "word1", "://a:", "@b", "- "]
PARTS += ["?", "--password", "{{", "}}", "[passwords]", "default", ".fill(", "key", "(password) values ", "<<A", "=>"]


@given(st.lists(st.sampled_from(PARTS), max_size=30), st.sampled_from(["a.py", "a.yml", "a.md", "a.csv"]))
def test_redaction_keeps_every_line_and_its_sign(parts, path):
    patch = "@@ -1 +1 @@\n+" + "".join(parts)
    assert [line[:1] for line in redact_patch(patch, path).split("\n")] == [line[:1] for line in patch.split("\n")]
