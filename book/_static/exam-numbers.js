/**
 * A number as people type it: { value }, or { problem } that says how to mend it, or {} for a blank.
 * `kind` is "number", "whole" or "share". Only a share may be given in per cent.
 */
function readNumber(typed, kind) {
  const UNREADABLE = "This is not a number that can be read. Write one such as 0.25, −3, 1/4 or 1e-3.";

  function plain(text) {
    const [, sign, digits, power = ""] = text.trim().match(/^([+-]?) ?([\d.,][\d., ]*?) ?(e[+-]?\d+)?$/) ?? [];
    if (!digits) throw UNREADABLE;
    if (/^[1-9]\d{0,2},\d{3}$/.test(digits)) {
      throw `${sign}${digits} could mean two things. Write ${sign}${digits.replace(",", "")} or ${sign}${digits.replace(",", ".")}.`;
    }
    // Thousands are set apart by spaces, or by the mark that is not the decimal one.
    const grouped = digits.match(/^[1-9]\d{0,2}([ ,.])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?$/);
    const bare = /^\d*[.,]?\d*$/.test(digits) || !grouped ? digits : digits.replaceAll(grouped[1], "");
    return Number(sign + bare.replace(",", ".") + power);
  }

  // Wide digits become plain ones, but "1½" must not become 11/2, nor "2²" 22.
  const text = typed.replace("½", " 1/2").replace("¼", " 1/4").replace("¾", " 3/4").replace(/[²³¹⁰-⁹]/g, "^").normalize("NFKC")
    .toLowerCase().replace(/[−‐-—]/g, "-").replace(/\s+/g, " ").trim();
  if (!text) return {};
  try {
    const percent = text.endsWith("%"), [top, bottom = "1", ...more] = text.replace(/%$/, "").split("/");
    const value = plain(top) / plain(bottom) / (percent ? 100 : 1);
    if (more.length || !Number.isFinite(value)) throw UNREADABLE;
    if (percent && kind !== "share") throw "This answer is not a share, so write it without %.";
    if (kind === "share" && !percent && value > 1) throw "A share is at most 1. If you mean per cent, add %.";
    if (kind === "whole" && !Number.isInteger(value)) throw "This answer is a whole number.";
    return { value };
  } catch (problem) {
    return { problem };
  }
}
