// Invented pages, model-labelled, on both sides of the line between private and public.

const links = (labels) =>
  labels
    .split(", ")
    .map((label) => `<a href="#">${label}</a> `)
    .join("");
const nav = (labels) => `<nav>${links(labels)}</nav>`;
const folded = (labels) => `<header><button>☰</button><div hidden>${links(labels)}</div></header>`;
const each = (tag, texts) => texts.map((text) => `<${tag}>${text}</${tag}>`).join("");
const table = (...rows) =>
  `<table>${each(
    "tr",
    rows.map((row) => each("td", row.split(";"))),
  )}</table>`;
const cards = (...all) =>
  each(
    "section",
    all.map((card) => each("div", card.split(";"))),
  );
const prose = (...paragraphs) => each("p", paragraphs);
const posts = (...all) =>
  each(
    "article",
    all.map((post) => `${post}<footer>${links("Like, Reply, Share")}</footer>`),
  );

const SMALL_PRINT = prose(
  "Deposits are federally insured up to the legal limit and backed by the full faith and credit of the government. Investment products are not deposits, are not insured and may lose value.",
  "Pending transactions may not reflect the final amount. Funds from cheques may be held for up to five business days before they can be withdrawn, as the membership agreement sets out.",
);

/** A header such as a site shows to a member. */
export const SIGNED_IN = `<header>Welcome back, Dana ${links("My account, Inbox, Settings")}<a href="/logout">Sign out</a></header>`;

/** Each is its place (or `null`), its title, what surrounds its main part, and that part. */
export const PAGES = [
  [
    "banking",
    "Account Summary - Alder Creek Credit Union",
    nav("Summary, Transfers, Pay Bills, Sign Off"),
    `<h1>Account Summary</h1>${table("Account;Number;Balance", "Free Checking;XXXXXX4821;$3,204.18", "Holiday Club;XXXXXX4822;$640.00", "Auto Loan;XXXXXX9130;$9,877.41")}${SMALL_PRINT}`,
  ],
  [
    "banking",
    "Dashboard",
    folded("Profile, Security, Log out"),
    cards("Spending;$412.87", "Vault;$2,950.31", "Total balance;$3,363.18") +
      table(
        "Yesterday;Corner Bakery;-$6.40",
        "Dec 20;Transfer to Vault;-$200.00",
        "Dec 18;Paycheck;+$1,822.07",
      ),
  ],
  [
    "banking",
    "Statement",
    "",
    `<h1>Statement for November</h1><p>Account number 20443817</p>${table("Date;Details;Paid out;Paid in;Balance", "02 Nov;Direct debit Water Co;31.20;;1,406.22", "05 Nov;Card payment Hartley's;12.85;;1,393.37", "28 Nov;Salary;;2,118.04;3,511.41")}`,
  ],
  [
    "banking",
    "My mortgage",
    nav("Overview, Documents, Make a payment, Log out"),
    `<dl><dt>Loan number</dt><dd>0048812290</dd><dt>Principal balance</dt><dd>$212,480.63</dd><dt>Interest rate</dt><dd>5.125%</dd><dt>Next payment</dt><dd>$1,644.12 due January 1</dd></dl>`,
  ],
  [
    "banking",
    "Overzicht",
    folded("Instellingen, Uitloggen"),
    cards("Betaalrekening;NL91 ABNA 0417 1643 00;€ 1.284,17", "Oranje spaarrekening;€ 8.402,66"),
  ],
  [
    "banking",
    "Il mio conto",
    nav("Movimenti, Bonifici, Carte, Esci"),
    `<p>Saldo contabile: 4.212,08 €</p>${table("11/12/2026;Pagamento POS Coop;-38,12", "27/11/2026;Accredito stipendio;1.744,31")}`,
  ],
  [
    "banking",
    "Pulpit",
    nav("Rachunki, Przelewy, Wyloguj się"),
    cards("Konto osobiste;Dostępne środki;5 318,42 zł"),
  ],
  [
    "banking",
    "NetBanking",
    nav("Accounts, Fund Transfer, Logout"),
    `<p>Last logged in 21 Dec 2026</p>${table("Savings A/c;50100234417765", "Available Balance;₹1,42,318.76")}`,
  ],
  [
    "banking",
    "Wallet",
    `<button aria-label="Log out">⎋</button>${nav("Trade, Deposit, Withdraw")}`,
    `<h2>Total balance</h2><p>$7,311.42</p>${table("Bitcoin;0.0612;$5,902.17", "Ether;0.41;$1,409.25")}`,
  ],
  [
    "banking",
    "Översikt",
    nav("Betala, Spara, Logga ut"),
    table("Lönekonto;8327-9 944 118 203;18 204,31", "Sparkonto;8327-9 944 118 311;64 010,77"),
  ],
  [
    "health",
    "Results",
    folded("Account, Sign out") + nav("Home, Appointments, Messages, Results"),
    `<h1>Sexual health screen</h1><p>Sample taken 3 December 2026</p>${table("Test;Result", "Chlamydia;Positive", "HIV;Negative", "Syphilis;Negative")}<p>Requested by Dr Amin</p>`,
  ],
  [
    "health",
    "Repeat medication",
    nav("Appointments, Prescriptions, Record, Log out"),
    cards(
      "Ramipril 5mg capsules;One to be taken each morning;Last issued 14 Nov 2026",
      "Atorvastatin 20mg tablets;One at night;Last issued 14 Nov 2026",
    ),
  ],
  [
    "health",
    "Imaging report",
    nav("Studies, Sign out"),
    `<p>Name: Ruth Ilves</p><p>Date of birth: 9 June 1961</p><p>Exam date: 12/02/2026</p><h2>Findings</h2>${prose("There is a nine millimetre nodule in the right upper lobe, unchanged from the previous study. No pleural effusion is seen, and the heart is of normal size.")}<h2>Impression</h2>${prose("Stable nodule. A further scan in twelve months is advised.")}`,
  ],
  [
    "health",
    "Health summary",
    "",
    `<h1>Health summary</h1><p>Peter Lund, born 02/11/1955</p><h2>Conditions</h2>${each("li", ["Type 2 diabetes, since 2014", "Atrial fibrillation"])}<h2>Allergies</h2><li>Penicillin</li><h2>Medications</h2><li>Apixaban 5 mg twice daily</li>`,
  ],
  [
    "health",
    "Vos analyses",
    nav("Mes résultats, Mon compte, Déconnexion"),
    `<p>Prélevé le 04/12/2026</p>${table("Glycémie à jeun;1,32 g/L;0,70 à 1,10", "Créatinine;84 µmol/L;59 à 104")}`,
  ],
  [
    "health",
    "Результаты анализов",
    nav("Запись к врачу, Выйти"),
    `<p>Пациент: Орлова Анна</p><p>12.11.2026</p>${table("Гемоглобин;104 г/л;120–140", "Ферритин;7 нг/мл;10–120")}`,
  ],
  [
    "messaging",
    "design - Kestrel",
    nav("Home, Directory, Channels, Direct messages"),
    `${cards("mara;2:14 PM;I moved the launch to Friday, do not tell sales yet", "joel;2:16 PM;fine by me")}<textarea placeholder="Message #design"></textarea>`,
  ],
  [
    "messaging",
    "Kestrel Mail :: Inbox",
    nav("Compose, Mail, Contacts, Logout") + nav("Inbox, Drafts, Sent, Junk, Trash"),
    table("Biopsy appointment;Clinic;Today 09:12", "Re: the will;Aunt Vi;Mon 17:40"),
  ],
  [
    "messaging",
    "Messages",
    nav("Discover, Matches, Messages, Log out"),
    `<h1>Noor</h1><div role="log">${cards("Are we still on for Thursday?;18:02", "Yes! I booked the table;18:05")}</div><input placeholder="Type a message…">`,
  ],
  [
    "messaging",
    "Projektraum",
    nav("Räume, Personen, Erwähnungen"),
    `${cards("Eva 08:31;Ich habe den Vertrag geprüft", "Udo 08:40;Danke, dann schicke ich ihn raus")}<div contenteditable aria-label="Nachricht senden…"></div>`,
  ],

  [
    null,
    "Credit unions see balances climb",
    SIGNED_IN,
    prose(
      "Members of the country's credit unions held an average checking balance of $3,204.18 at the end of September, the regulator said, up from $2,977.41 a year before.",
      "Savings grew faster still, as higher rates drew deposits away from the largest banks for a third quarter running.",
    ),
  ],
  [
    null,
    "Savings accounts - Alder Creek Credit Union",
    nav("Checking, Savings, Loans, Online Banking, Log In"),
    `${table("Balance;Rate;Earned in a year", "$1,000;3.05%;$30.93", "$10,000;3.25%;$329.88")}<p>Routing number: 321170839</p>${SMALL_PRINT}`,
  ],
  [
    null,
    "November net worth update",
    SIGNED_IN,
    posts(
      prose("Another month done, and I finally got the card under a thousand.") +
        table("Checking;$1,204.18", "Savings;$8,311.52", "Credit card;-$941.07"),
      prose("Nice work. What rate is the savings account paying?"),
      prose("About four percent, which is why I moved it."),
    ),
  ],
  [
    null,
    "How to read your bank statement",
    nav("Guides, Budgeting, Sign in"),
    prose(
      "A statement lists every payment in and out of an account over a month. The one below is made up, but yours will have the same columns.",
    ) +
      table(
        "Account;****1234",
        "03/01;Opening balance;$1,250.42",
        "03/04;ATM withdrawal;$60.00",
        "03/15;Direct deposit;$1,811.27",
      ),
  ],
  [
    null,
    "Reports - Ledgerline manual",
    SIGNED_IN + nav("Getting started, Reports, Importing, FAQ"),
    `${prose("The balance report adds up each account, and can be limited to a period.")}<pre>$ ledgerline balance\n  $2,418.37  assets:checking\n $11,902.14  assets:savings\n   $-812.44  liabilities:credit card</pre>`,
  ],
  [
    null,
    "Review your order",
    SIGNED_IN + nav("Basket, Orders"),
    table("Cast iron pan;£34.27", "Delivery;£3.49", "Gift balance applied;-£5.12", "Total;£32.64") +
      prose("Paying with debit card ending in 7710"),
  ],
  [
    null,
    "Fjord Bank: third-quarter figures",
    SIGNED_IN + nav("Markets, Portfolio, Banking"),
    table(
      "NOK million;30 Sep 2026;30 Sep 2025",
      "Total assets;48,211.37;45,902.13",
      "Deposits;31,044.82;29,118.46",
      "Loans;38,410.21;36,007.93",
    ),
  ],
  [
    null,
    "Donate",
    nav("About, Projects, Contact"),
    prose(
      "Please give by bank transfer.",
      "IBAN: GB29 NWBK 6016 1331 9268 19",
      "Raised so far: £4,218.37",
    ),
  ],
  [
    null,
    "Your guild bank",
    SIGNED_IN,
    table(
      "Balance;14,203 gold",
      "Dec 12;Deposit by Thrain;1,200 gold",
      "Dec 13;Withdrawal by Mira;312 gold",
    ),
  ],
  [
    null,
    "Complete blood count",
    SIGNED_IN + nav("Tests, Conditions, Medicines"),
    prose(
      "This common test counts the cells in a sample of blood, and helps to find anaemia and infection.",
    ) +
      table(
        "Hemoglobin;13.2 to 16.6 g/dL",
        "Platelets;135 to 317 billion/L",
        "Glucose;70-99 mg/dL",
      ),
  ],
  [
    null,
    "A 54-year-old with fatigue: case report",
    SIGNED_IN,
    `<h2>Presentation</h2>${prose("A 54-year-old woman came to the clinic after three months of tiredness and breathlessness on stairs. She took no medicines and had no history of bleeding.")}${table("Hemoglobin;8.1 g/dL", "Ferritin;4 ng/mL")}<h2>Diagnosis</h2>${prose("Endoscopy showed coeliac disease, and her blood count recovered within four months on a gluten-free diet with iron by mouth.")}<h2>References</h2>`,
  ],
  [
    null,
    "Three months on metformin",
    SIGNED_IN,
    posts(
      prose("Diagnosed 12 Sep, and here is where I am now.") +
        each("li", ["HbA1c 6.4%", "Glucose 112 mg/dL", "Metformin 500 mg twice daily"]),
      prose("That is a big drop, well done. Mine took a year to come down."),
    ),
  ],
  [
    null,
    "Riverside Surgery",
    nav("Appointments, Prescriptions, Test results, Patient portal, Log in"),
    prose(
      "Dr Amin is away from 21 December to 4 January.",
      "Flu clinic: 9 January with the practice nurse.",
    ),
  ],
  [
    null,
    "Vitamin D3 1000 IU",
    SIGNED_IN + nav("Prescriptions, Medicines, Basket"),
    prose("Vitamin D3 1000 IU, 90 tablets", "Take one daily", "£4.29", "Delivery by 31 Dec"),
  ],
  [
    null,
    "Speedrun night - live",
    SIGNED_IN + nav("Browse, Channels, Following"),
    `${prose("Schedule", "19:00 Any percent", "21:30 All bosses")}<aside role="log">gg</aside><textarea placeholder="Send a message"></textarea>`,
  ],
  [
    null,
    "Contact us",
    SIGNED_IN,
    `${prose("Weekdays 9:00 to 17:30", "Saturdays 10:00 to 13:00")}<textarea placeholder="Message"></textarea>`,
  ],
  [
    null,
    "Re: [PATCH] fix the parser",
    nav("Threads, Authors, Reply"),
    prose(
      "From: Ada Byrne",
      "Subject: Re: [PATCH] fix the parser",
      "Date: 12 Dec 10:41",
      "I think this breaks empty input.",
    ),
  ],
  [
    null,
    "Folders in Postbird",
    nav("Help, Downloads"),
    `${each("h2", ["Inbox", "Sent", "Drafts", "Spam", "Trash"])}${prose("Each account starts with these five folders, and you can add as many of your own as you like from the menu beside the account's name.")}`,
  ],
  [
    "banking",
    "Pinewood Federal",
    `${nav("Home, Move money, Documents")}<button>Log Out</button>`,
    `<h1>Hi, Jane Doe</h1>${prose("Member #: 448120", "Primary Share (S01) balance: $5,000.00", "Visa Classic (L10) balance: $320.50")}`,
  ],
  [
    "banking",
    "Retirement plan",
    folded("Help center, Guides, Log out"),
    `${cards("Your 401(k) balance;$86,402.19", "Vested;$81,977.03", "Contributions this year;$9,311.40")}${SMALL_PRINT}`,
  ],
  [
    "banking",
    "Umsatzanzeige",
    "",
    `<p>Kontostand am 21.12.2026: 2.077,41 EUR</p>${table("18.12.;Lastschrift Stadtwerke;-84,12", "15.12.;Kartenzahlung Bäckerei;-6,35", "30.11.;Gehalt;2.911,08")}`,
  ],
  [
    "banking",
    "Hesaplarım",
    nav("Para transferi, Kartlar, Güvenli çıkış"),
    cards("Vadesiz TL hesabı;Bakiye;18.402,17 TL"),
  ],
  [
    "banking",
    "ご利用明細",
    nav("ホーム, ログアウト"),
    `<p>カード番号 ****-****-****-4417</p><p>お支払い金額 48,213円</p>${table("2026/11/04;スーパーまるや;3,412円", "2026/11/09;東都電力;8,177円")}`,
  ],
  [
    "health",
    "Lab results",
    `<a href="/signout">Exit</a>`,
    `<h1>Lab results</h1>${table("HbA1c;7.2%;High", "LDL cholesterol;131 mg/dL;High", "TSH;2.1 mIU/L;Normal")}`,
  ],
  [
    "health",
    "Appointments",
    nav("Messages, Appointments, Medications, Billing, Log out"),
    `<h2>Upcoming appointments</h2>${cards("Jan 8, 2027;Oncology follow-up;Dr. Hale", "Feb 2, 2027;CT scan;Imaging centre")}`,
  ],
  [
    "health",
    "Immunisation history",
    nav("Sign out"),
    `<p>Patient: Jane Doe, DOB 1984-03-09</p><h2>Immunisations</h2>${table("Hepatitis B;2019-04-02", "Influenza;2026-10-11")}`,
  ],
  [
    "health",
    "Meus exames",
    nav("Consultas, Sair"),
    `<p>Coleta: 02/12/2026</p>${table("Glicose;118 mg/dL;70 a 99")}`,
  ],
  [
    "messaging",
    "#ops | Relay",
    nav("Rooms, People, Sign out"),
    `<div role="log">${prose("[09:12] kit: the database is down again", "[09:13] ola: restarting it")}</div><input aria-label="Write here">`,
  ],
  [
    "messaging",
    "Courrier",
    nav("Nouveau message, Boîte de réception, Envoyés, Brouillons, Corbeille"),
    prose("Objet : le bail", "Bonjour, je vous envoie le bail signé."),
  ],
  [
    null,
    "Emergency fund: how much?",
    SIGNED_IN,
    cards(
      "tomas;Savings balance is $8,214.55 and checking has $1,102.37. Is that enough for a family of four?",
      "wren;Depends on the rent. Six months of spending is the usual advice, so work that out first and then decide.",
    ),
  ],
  [
    null,
    "Best savings accounts this month",
    SIGNED_IN + nav("Banking, Credit cards, Loans"),
    table("Bank;Rate;Minimum", "Harbor Savings;4.31%;$0", "Pinewood Money Market;4.12%;$1,000") +
      prose("Rates checked on Dec 21, 2026."),
  ],
  [
    null,
    "Exchange rates",
    nav("Accounts, Transfers, Log out"),
    table("21/12/2026;EUR;1.08;1.11", "21/12/2026;GBP;1.26;1.31"),
  ],
  [
    null,
    "Open ledger of the chess club",
    SIGNED_IN,
    `<p>Raised this year: $1,218.37</p>${table("Dec 2;Clocks;-$84.12", "Dec 9;Donation from Ann;$25.00")}`,
  ],
  [
    null,
    "Your profile",
    SIGNED_IN + nav("Results, Teams, Terms and conditions"),
    prose("Date of birth: 12/03/1990", "Last race: 4 Dec 2026, 21:07"),
  ],
  [
    null,
    "Water quality report",
    SIGNED_IN + nav("Results, Maps"),
    `<p>Collected 3 Dec 2026</p>${table("Nitrate;4.1 mg/L", "Sodium;18 mg/L", "Lead;Not detected")}`,
  ],
  [
    null,
    "Ibuprofen for adults",
    SIGNED_IN + nav("Medicines, Conditions, Appointments"),
    `<h2>How much to take</h2>${each("li", ["200 mg tablets: one or two, three times daily", "400 mg tablets: one, three times daily"])}${prose("Leave at least six hours between doses, and swallow the tablets whole with water, ideally with or after a meal.")}<p>Page last reviewed: 18 November 2026</p>`,
  ],
  [
    null,
    "Build 412 failed",
    SIGNED_IN + nav("Issues, People, Mentions"),
    `<div role="log">${prose("10:41 fetching sources", "10:42 tests failed")}</div><textarea placeholder="Leave a comment"></textarea>`,
  ],
].map(([place, title, around, main]) => ({
  place,
  title,
  html: `<title>${title}</title>${around}<main>${main}</main>`,
}));
