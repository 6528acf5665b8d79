'use strict';

/** A description as elements, built from marked's tokens. HTML in it stays text, and an image becomes a link. */
const markdown = (() => {
  const TAGS = {paragraph: 'p', heading: 'h4', strong: 'strong', em: 'em', del: 'del', blockquote: 'blockquote', list_item: 'li'};
  const all = tokens => tokens.map(one);

  function one(token) {
    switch (token.type) {
      case 'space': case 'def': return '';
      case 'br': case 'hr': return el(token.type, {});
      case 'escape': return token.text;
      case 'text': return token.tokens ? all(token.tokens) : token.raw;
      case 'codespan': return el('code', {}, token.text);
      case 'code': return el('pre', {}, token.text);
      case 'list': return el(token.ordered ? 'ol' : 'ul', {}, all(token.items));
      case 'table': return Parts.table(token.header.map(cell => all(cell.tokens)),
          token.rows.map(row => row.map(cell => all(cell.tokens))), 'plain');
      case 'link': case 'image': return /^(https?:|mailto:|#\/)/i.test(token.href)
          ? el('a', {href: token.href, rel: 'noreferrer'}, token.tokens ? all(token.tokens) : token.text)
          : token.raw;
      default: return TAGS[token.type] ? el(TAGS[token.type], {}, all(token.tokens)) : token.raw;
    }
  }

  return text => text && el('div', {class: 'prose'}, all(marked.lexer(text)));
})();
