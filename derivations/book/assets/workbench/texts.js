// Where the workbench's text comes from: an example, a page of the book or a link; and the reader's draft of each.
(function (book) {
  "use strict";

  const SHARED = "#text=";
  const FILE_OF_THE_BOOK = /^([\w-]+\/)*[\w-]+\.(deriv|txt)$/;

  book.texts = function ({ root, examples, limit }) {
    const home = location.pathname.replace(/index\.html$/, "");
    const inThisBook = (key) => `workbench:${home}:${key}`;

    // Storage may be switched off or full. The answer says whether it worked.
    function keep(key, text) {
      try {
        if (text === null) localStorage.removeItem(inThisBook(key));
        else localStorage.setItem(inThisBook(key), text);
        return true;
      } catch {
        return false;
      }
    }

    function kept(key) {
      try {
        return localStorage.getItem(inThisBook(key));
      } catch {
        return null;
      }
    }

    async function link(text) {
      const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
      const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
      const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
      return new URL(SHARED + code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href.replace(/[?#].*/, "")).href;
    }

    async function unpacked(code) {
      let text = "";
      try {
        const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (one) => one.charCodeAt(0));
        const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
        const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
        for (let part; text.length <= limit && !(part = await reader.read()).done; ) text += part.value;
      } catch {
        throw new Error("This link is damaged, or was cut short. Ask for it again, or for the .deriv file.");
      }
      if (text.length > limit) throw new Error(`This link holds more than ${limit.toLocaleString("en")} characters, which is the limit.`);
      return text;
    }

    async function fetched(file) {
      if (location.protocol === "file:") throw new Error("A page’s source cannot be opened from a folder.");
      const response = FILE_OF_THE_BOOK.test(file) && (await fetch(root + file).catch(() => null));
      if (!response?.ok) throw new Error(`The book’s file ${file} could not be loaded.`);
      return response.text();
    }

    // What an address names: a `key` for its draft, a `name` for its downloads, any `page` that it is from, and
    // how to get the `original`.
    function source({ search, hash }) {
      const query = new URLSearchParams(search);
      const [file, example] = [query.get("open"), query.get("example")];
      if (hash.startsWith(SHARED)) return { key: hash, name: "shared", original: () => unpacked(hash.slice(SHARED.length)) };
      if (file) {
        const [, page, name] = file.match(/^(.*\/|)([^./]*)/s);
        return { key: `?open=${file}`, page, name, original: () => fetched(file) };
      }
      const name = Object.hasOwn(examples, example) ? example : Object.keys(examples)[0];
      return { key: `?example=${name}`, name, original: async () => examples[name] };
    }

    // The bare address becomes that of the text edited last, so that Back returns to the same one.
    function current() {
      if (!location.search && !location.hash.startsWith(SHARED)) {
        history.replaceState(null, "", source(new URL(kept("last") ?? "", location.href)).key);
      }
      return source(location);
    }

    const isOf = (event, key) => event.key === inThisBook(key);
    const save = (key, draft) => keep(key, draft) && keep("last", key);
    return { current, link, save, isOf, draft: kept };
  };
})((window.Derivations ??= {}));
