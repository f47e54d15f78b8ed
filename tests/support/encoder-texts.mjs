// The texts on which the encoder is compared with its reference.

const PROSE = [
  "The ferry leaves the north pier at seven, unless the wind is above thirty knots, in which case passengers are sent round by the coast road.",
  "A sourdough starter that smells of nail varnish is hungry. Discard most of it and feed it twice a day with equal weights of flour and water.",
  "The borrow checker rejects this loop because the vector is pushed to while a reference into it is still alive.",
  "Tenants must be given two months' notice, in writing, and the deposit has to be returned within ten days of agreeing the amount.",
  "Patients who took the drug with food reached peak plasma levels about 90 minutes later, although total exposure was unchanged (p = 0.41).",
  "Sure! To undo the last commit but keep your changes, run `git reset --soft HEAD~1`, then stage what you want and commit again.",
  "Herons stand still for minutes at a time and strike only when a fish passes within reach of the neck.",
];

/** Queries, passages, code, other languages, and text longer than the model reads. */
export const TEXTS = [
  "",
  "otter",
  "why does my bread dough smell like acetone",
  "ERR_SSL_PROTOCOL_ERROR 0x80070005",
  "that article about birds that wait for fish",
  ...PROSE,
  PROSE.slice(0, 4).join(" "),
  [...PROSE, ...PROSE].join("\n"),
  "for (let i = 0; i < n; i++) { total += items[i].price * 1.2; } // https://example.test/?a=1&b=2",
  "| pin | name | volts |\n|---|---|---|\n| 1 | VCC | 3.3 |\n| 2 | GND | 0 |",
  "Die Fähre fährt bei starkem Wind nicht, und der Bus braucht zwei Stunden länger.",
  "Паром не ходит при сильном ветре. 风大的时候渡轮停航。",
  "-".repeat(80),
];

/** One sentence in several scripts. */
export const TRANSLATIONS = [
  "Die Fähre fährt bei starkem Wind nicht.",
  "El ferri no navega con viento fuerte.",
  "Паром не ходит при сильном ветре.",
  "风大的时候渡轮停航。",
  "強風のときはフェリーが欠航します。",
  "바람이 강하면 여객선이 운항하지 않습니다.",
  "เรือข้ามฟากหยุดวิ่งเมื่อลมแรง",
  "तेज़ हवा में नौका नहीं चलती।",
  "لا تبحر العبارة في الرياح القوية.",
];

/** From a plain answer to none at all. */
export const PAIRS = [
  ["when does the ferry leave", "The ferry leaves the north pier at seven."],
  ["when does the ferry leave", "The ferry is painted blue and carries forty cars."],
  ["how do herons hunt", "These birds wait in the shallows and spear fish."],
  ["undo a commit", "Run git reset to move the branch back."],
  ["starter smells bad", "Feed a hungry sourdough twice a day."],
  ["notice period for tenants", "Otters sleep holding hands."],
];

export const UNICODE_EDGES = [
  "Crème brûlée in Plzeň, ÅNGSTRÖM, İstanbul, straße, Łódź, e\u0301 and \u0301alone",
  "soft\u00adhyphen zero\u200bwidth\u200d \ufeffmark \u202ereversed \ufffd \ue000private",
  "nul\0 bell\x07 tab\there\r\nline\vtab\ffeed\x7f\x85next",
  "no\u00a0break\u2003em\u3000wide\u2028line\u2029paragraph",
  "我们明天去图书馆。パンとバン、한국어를 배워요 \uf900",
  "ภาษาไทย हिन्दी العَرَبِيَّة עִבְרִית ελληνικά",
  "“quoted” – dash… ¿qué? «a» §1 a€b x² ½ ™ ﬁne Ｗｉｄｅ \u037e\u1fef",
  "👩‍👩‍👧 family👍🏽word ❤️ 🇳🇿",
  "don't C++ a_b $5.00 ##ing <b>&amp;</b> a^b|c~d`e",
  `${"a".repeat(100)} ${"b".repeat(101)} ${"é".repeat(100)}`,
];
