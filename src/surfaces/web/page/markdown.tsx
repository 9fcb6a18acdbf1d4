import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h, type JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { printable } from "../../printable.ts";
import { Button } from "./icon.tsx";
import { isTangled, MOST_DEPTH } from "./tangled.ts";
import { Folded } from "./text.tsx";
import type { PageWords } from "./words.ts";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };

/** Builds elements from Markdown's tokens. No string ever becomes HTML, and an image is only a link. */
export function Markdown({ text, words }: { text: string; words: PageWords }): JSX.Element {
  const drawn = useMemo(() => {
    if (isTangled(text)) return undefined;
    try {
      return draw(Lexer.lex(printable(text), { gfm: true, breaks: true }), words, 0);
    } catch {
      return undefined;
    }
  }, [text, words]);
  return drawn ? <div class="markdown">{drawn}</div> : <Folded text={text} lines={200} words={words} />;
}

function draw(tokens: Token[], words: PageWords, depth: number): ComponentChildren[] {
  const inner = (children: Token[] = []): ComponentChildren => draw(children, words, depth + 1);
  const cells = (tag: "th" | "td", row: Tokens.TableCell[]): JSX.Element =>
    h("tr", null, ...row.map(({ tokens: content, align }) => h(tag, { class: align ?? undefined }, inner(content))));

  return (tokens as MarkedToken[]).map((token) => {
    if (depth > MOST_DEPTH) return token.raw;
    switch (token.type) {
      case "space":
      case "def":
        return null;
      case "paragraph":
        return h("p", null, inner(token.tokens));
      case "heading":
        return h(`h${Math.min(token.depth + 2, 6)}`, null, inner(token.tokens));
      case "blockquote":
      case "strong":
      case "em":
      case "del":
        return h(token.type, null, inner(token.tokens));
      case "hr":
      case "br":
        return h(token.type, null);
      case "list": {
        const items = token.items.map((item) => h("li", null, inner(item.tokens)));
        return token.ordered ? h("ol", { start: Number(token.start) }, items) : h("ul", null, items);
      }
      case "checkbox":
        return token.checked ? "☑ " : "☐ ";
      case "table":
        return h(
          "table",
          null,
          h("thead", null, cells("th", token.header)),
          h("tbody", null, ...token.rows.map((row) => cells("td", row))),
        );
      case "code":
        return h(Code, { text: token.text, words });
      case "codespan":
        return h("code", null, token.text);
      case "link":
        return link(token.href, inner(token.tokens));
      case "image":
        return link(token.href, `[${words.image}${token.text && `: ${token.text}`}]`);
      case "escape":
        return token.text;
      case "text":
        return token.tokens
          ? inner(token.tokens)
          : token.text.replace(/&(#?\w{2,4});/g, (whole, name) => ENTITIES[name] ?? whole);
      default:
        return token.raw;
    }
  });
}

function link(href: string, label: ComponentChildren): ComponentChildren {
  return /^(https?:\/\/|mailto:)/i.test(href)
    ? h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, label)
    : label;
}

function Code({ text, words }: { text: string; words: PageWords }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  return (
    <div class="code">
      <pre>{text}</pre>
      {isSecureContext && (
        <Button
          label={words.copy}
          icon={copied === text ? "check" : "copy"}
          bare
          onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text))}
        />
      )}
    </div>
  );
}
