// A run of characters that draw nothing or reorder their neighbours, apart from tabs and line ends.
const hidden = /((?:(?![\t\n]|\r\n)[\p{Cc}\p{Cf}\p{Co}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800])+)/u

const firstTag = 0xe0020
const lastTag = 0xe007e

/** Text from a server, with whatever a model would read and a person would not see spelled out. */
export function Visible({ text }: { text: string }) {
  return text.split(hidden).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className="invisible-character" title="Invisible characters">
        {spell(part)}
      </span>
    ),
  )
}

function spell(run: string) {
  const points = Array.from(run, (character) => character.codePointAt(0) ?? 0)
  // Tag characters mirror ASCII, and models read them as such.
  if (points.every((point) => point >= firstTag && point <= lastTag)) {
    return `hidden text: ${points.map((point) => String.fromCharCode(point & 0x7f)).join('')}`
  }
  return points.map((point) => `U+${point.toString(16).toUpperCase().padStart(4, '0')}`).join(' ')
}
