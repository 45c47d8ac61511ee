// What counts as a word, and as the same word: for the index, the query and the marks alike.

// As booksite/tex.py writes them: a subscript, a superscript, and the end of either.
export const SUB = "\ue001", SUP = "\ue002", END = "\ue003";

const GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega".split(" ");
const LETTER = String.raw`(?!\p{sc=Greek})\p{L}`;
const PART = String.raw`\p{sc=Greek}\p{M}*|\d+(?:\.\d+)*|${LETTER}(?:${LETTER}|[\p{M}\d])*`;
const JOINT = `[-–_${SUB}]`;
export const WORD = new RegExp(`(?:${PART})(?:${JOINT}(?:${PART}))*|[∇∂∧⊆∑]`, "gu");

/** British spelling without accents or capitals, except that Δ is not δ. */
function plain(part) {
  const bare = part.normalize("NFKD").replace(/\p{M}/gu, "");
  if (/\p{sc=Greek}/u.test(bare)) return bare;
  return bare.toLowerCase()
    .replace(/(?<=..[iy])z/, "s")
    .replace(/^(neighb|col|behavi|fav)or/, "$1our")
    .replace(/^center(ed|ing)/, "centr$1")
    .replace(/^center/, "centre")
    .replace(/^fig$/, "figure"); // as a caption has it
}

/** Lighter than Porter's rules, which take "normalisation" for "normal". The ~ marks a stem. */
export function stem(form) {
  return `~${form
    .replace(/(?<=...is)(ations?|ers?)$/, "e")
    .replace(/(?<=..)ies$/, "y")
    .replace(/(?<=...)(ing|ed|es|e|(?<![isu])s)$/, "")
    .replace(/([^aeiou\d])\1$/, "$1")}`;
}

/** Each word of a text. L-BFGS and P_eff are one word of two parts. */
export function wordsOf(text) {
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => {
    const parts = word.split(new RegExp(JOINT)).map(plain);
    return { start: index, end: index + word.length, parts, whole: parts.join("") };
  });
}

/** All that a word is found by. A Greek letter is also found by its name. */
export function termsOf(parts) {
  const forms = parts.length > 1 ? [parts.join(""), ...parts] : parts;
  const names = parts.flatMap((part) => GREEK[part.toLowerCase().codePointAt(0) - 0x3b1] ?? []);
  return [...forms, ...forms.map(stem), ...names];
}

/** The words of a text that any of these terms finds. */
export function matches(text, terms) {
  return wordsOf(text).filter((word) => termsOf(word.parts).some((term) => terms.includes(term)));
}
