import { existsSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { kit } from "./kit.ts";

function project() {
  const t = kit();
  for (const file of [
    "a.txt",
    "src/a.ts",
    "src/b.ts",
    "odd/-oa.txt",
    "leaky/ok.txt",
    "bare/HEAD",
    "../secret.txt",
    "../away/x",
  ]) {
    t.put(file, "text\n");
  }
  symlinkSync("../secret.txt", t.path("link"));
  symlinkSync("../away", t.path("door"));
  symlinkSync("../../secret.txt", t.path("leaky/x.txt"));
  return t;
}

const inspect = (command: string) => project().inspect("bash", { command });
const lines = (text: TemplateStringsArray) => text.raw[0].trim().split(/\n */);

test.for(lines`
  ls -la
  cat a.txt | grep -n text | sort -u | uniq -c | head -5
  wc -l src/*.ts
  cat src/{a,b}.ts
  cd src && cat ../a.txt
  grep -rn "/api/users" . 2>/dev/null
  rg -n 'foo$' src 2>&1
  find . -name '*.ts' -type f
  sed -n '1,20p' a.txt
  sed -e 's/[a-z]*/b/g' a.txt
  cut -d/ -f1 < a.txt
  git status && git --no-pager log --oneline -5 HEAD~2; git diff HEAD@{1} -- src
  git -C src branch -a
  echo "$HOME: $(pwd)"
  if [ -f a.txt ]; then cat a.txt; else echo none; fi
  set -euo pipefail; sleep 8 # rm -rf x
  node --version
  diff a.txt src/a.ts
`)("needs no leave: %s", async (command) => {
  expect(await inspect(command)).toMatchObject({ changes: false, consent: undefined, deeds: [] });
});

test.for([
  ...lines`
  ls; rm a.txt
  ls > list.txt
  ls >& list.txt
  { ls; } > list.txt
  > a.txt
  cat <> a.txt
  echo $(rm a.txt)
  echo "$(echo "$(rm a.txt)")"
  cat <(rm a.txt)
  cat <<< $(rm a.txt)
  echo {a,$(rm a.txt)}
  echo $((PATH=1))
  PATH=. ls
  PATH=.; ls
  for PATH in .; do ls; done
  printf -v PATH .
  printf '%n' PATH
  test -v 'a[$(rm a.txt)]'
  [[ 'a[$(rm a.txt)]' -eq 1 ]]
  ls() { rm a.txt; }; ls
  ./ls
  $CMD a.txt
  l? a.txt
  find . -delete
  find . -exec rm {} +
  find . -fprint a.txt
  find . -{delete,print}
  find . $ACTION
  sed -i s/a/b/ a.txt
  sed -ni p a.txt
  sed 'w out' a.txt
  sed 's/a/b/e' a.txt
  sed -e p -e '1e id' a.txt
  sed 's/[^]/]/;s/w f/x/' a.txt
  sort -o a.txt a.txt
  sort -uoa.txt a.txt
  sort --out=a.txt a.txt
  sort -\o a.txt
  sort $'\x2do' a.txt
  cd odd && sort *
  uniq a.txt out.txt
  git -c core.fsmonitor=./x status
  git diff --output=a.txt
  git grep -O./x text
  git branch new
  git branch -D old
  git stash
  git -C bare log
  rg --pre ./x text
  command rm a.txt
  date -s 2020-01-01
  awk '{ system("id") }' a.txt
  echo "unfinished
  constructor
`,
  "echo `rm a.txt`",
  "cat <<EOF\n$(rm a.txt)\nEOF",
  "cat <<EOF\nx\nEOF\nrm a.txt",
  "ls # note\nrm a.txt",
  "sort -\\\no a.txt",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is shell
  ...["echo ${x:=1}", "echo ${x@P}", "echo ${ rm a.txt; }"],
])("may change things: %j", async (command) => {
  const t = project();
  expect(await t.inspect("bash", { command })).toMatchObject({ changes: true, consent: { kind: "command" } });
  expect(existsSync(t.path("a.txt"))).toBe(true);
});

test.for(lines`
  cat ../secret.txt
  cat ../missing.txt
  cat /etc/hosts
  cat ~/secret.txt
  cat link
  cat door/../secret.txt
  cat leaky/*.txt
  cat .{.,}/secret.txt
  cat < link
  cat "$file"
  cat $(echo link)
  echo ../*
  for f in ../*; do echo "$f"; done
  cd .. && ls
  cd; ls
  cd door && cat x
  cd missing; cat ../secret.txt
  false && cd src; cat ../secret.txt
  (cd src); cat ../secret.txt
  cd src | cat; cat ../secret.txt
  cd src; for i in 1 2; do cd ..; done; ls
  grep -f../secret.txt a.txt
  grep -nflink a.txt
  grep --file=link a.txt
  grep -R text .
  rg -L text
  find -L .
  diff leaky src
  git -C .. log
  git diff --no-index a.txt link
`)("only reads, but perhaps outside: %s", async (command) => {
  expect(await inspect(command)).toMatchObject({ changes: false, consent: { kind: "outside" } });
});

test("a command that is nested past all reason asks, and breaks nothing", async () => {
  const command = `echo ${"$(echo ".repeat(5000)}${")".repeat(5000)}`;
  expect(await inspect(command)).toMatchObject({ changes: true, consent: { grants: [] } });
});

describe("always allow", () => {
  test.for([
    ["ls; rm a.txt", ["rm a.txt"]],
    ["npm test", ["npm test"]],
    ["npm test -- src/a.ts 2>&1 | tail -5", ["npm test"]],
    ["npm   run build", ["npm run build"]],
    ["git add -A && git commit -m 'Fix it' && git push", ["git add", "git commit", "git push"]],
    ["pytest -q -k adds", ["pytest"]],
    ["cd src && npm test", ["npm test (in src)"]],
    ["cat /dev/zero; npm test", ["cat /dev/zero", "npm test"]],
  ])("%s remembers %j", async ([command, grants]) => {
    expect((await inspect(command)).consent?.grants).toEqual(grants);
  });

  test.for(lines`
    npm test --script-shell=./x
    npm test > a.txt
    NODE_OPTIONS=--require=./x npm test
    npm run clean -- src
    pytest --basetemp=src
    pytest ../away
    cargo test --config build.rustc=./x
    go test -exec ./x
    git commit --amend
    git push --force
    git -c alias.commit=!id commit
    mkdir ../x
    python3 -c 'print(1)'
    sudo npm test
    env npm test
    ./npm test
    rm -rf src
  `)("covers nothing but the very command: %s", async (command) => {
    expect((await inspect(command)).consent?.grants).toEqual([command]);
  });

  test.for([
    "cat a.txt | sh",
    "ls | xargs rm",
    "python3 < a.txt",
    "python3 <<EOF\nprint(1)\nEOF",
    "cat a.txt | { sh; }",
    "rm $FILE",
    "npm test $(cat a.txt)",
    'cd "$DIR" && rm -rf build',
    "pushd src; rm a.ts",
    "npm test; if",
  ])("is not offered for %j", async (command) => {
    expect((await inspect(command)).consent?.grants).toEqual([]);
  });
});

test.for([
  ["npm test && git push origin main", ["push"]],
  ["git -C src commit -m 'push the deploy button'", ["commit"]],
  ["git pull", ["merge"]],
  ["git branch -D old", ["delete"]],
  ["sudo -u web rm -rf build", ["delete"]],
  ["find . -name '*.o' -exec rm {} +", ["delete"]],
  ["find . -delete", ["delete"]],
  ["ls | xargs -n 1 rm", ["delete"]],
  ["bash -lc 'cd src && npm publish'", ["publish"]],
  ["npm run deploy:prod", ["deploy"]],
  ["bash scripts/deploy.sh", ["deploy"]],
  ["timeout 60 npx -y wrangler@3 deploy", ["deploy"]],
  ["kubectl -n web apply -f x.yml", ["deploy"]],
  ["pnpm add zod", ["install"]],
  ["python3 -m pip install release", ["install"]],
  ["python manage.py migrate", ["migrate"]],
  ["ssh host 'sudo systemctl restart web'", ["restart"]],
  ["echo git push", []],
  ["touch pushed # git push", []],
  ["cargo build --release", []],
  ["pytest tests/test_deploy.py", []],
  ["npm test -- deploy", []],
  ["git log --grep push", []],
])("%s does %j", async ([command, deeds]) => {
  expect((await inspect(command)).deeds).toEqual(deeds);
});
