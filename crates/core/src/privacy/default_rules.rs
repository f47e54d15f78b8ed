//! The rules that a new archive starts with. The user can change or remove each.

use retrace_protocol::privacy::{Rule, RuleGroup, RuleLevel};

#[rustfmt::skip]
const GROUPS: &[(RuleGroup, RuleLevel, &[&str])] = &[
    (RuleGroup::Webmail, RuleLevel::TitleOnly, &[
        "mail.google.com", "outlook.live.com", "outlook.office.com", "outlook.office365.com",
        "outlook.cloud.microsoft", "mail.yahoo.com", "mail.proton.me", "app.fastmail.com",
        "icloud.com/mail", "mail.zoho.com", "app.hey.com", "app.tuta.com", "webmail.*",
    ]),
    (RuleGroup::Messaging, RuleLevel::TitleOnly, &[
        "web.whatsapp.com", "app.slack.com/client", "slack.com/archives", "slack.com/messages",
        "web.telegram.org", "webk.telegram.org", "webz.telegram.org", "weba.telegram.org",
        "messenger.com/t", "messenger.com/e2ee", "messenger.com/marketplace",
        "messenger.com/requests", "messenger.com/archived", "facebook.com/messages",
        "instagram.com/direct", "discord.com/channels", "discordapp.com/channels",
        "teams.microsoft.com", "teams.live.com", "teams.cloud.microsoft", "chat.google.com",
        "messages.google.com/web", "voice.google.com/u", "x.com/messages", "x.com/i/chat",
        "chat.x.com", "twitter.com/messages", "linkedin.com/messaging", "chat.reddit.com",
        "reddit.com/chat", "reddit.com/message", "bsky.app/messages", "tiktok.com/messages",
        "snapchat.com/web", "web.snapchat.com", "app.element.io", "app.cinny.in", "app.wire.com",
        "web.threema.ch", "web.threema.com", "web.groupme.com", "web.webex.com", "app.chime.aws",
        "wx.qq.com", "web.wechat.com", "chat.zalo.me", "vk.com/im", "cliq.zoho.*",
    ]),
    (RuleGroup::Banks, RuleLevel::Nothing, &[
        "paypal.com", "wise.com", "revolut.com", "chase.com", "bankofamerica.com",
        "wellsfargo.com", "citi.com", "capitalone.com", "americanexpress.com", "schwab.com",
        "fidelity.com", "hsbc.*", "barclays.*", "lloydsbank.*", "natwest.com", "santander.*",
        "onlinebanking.*", "netbanking.*", "ebanking.*", "banking.*",
    ]),
    (RuleGroup::PasswordManagers, RuleLevel::Nothing, &[
        "1password.com", "1password.eu", "vault.bitwarden.com", "vault.bitwarden.eu",
        "lastpass.com", "app.dashlane.com", "keepersecurity.com", "pass.proton.me",
        "passwords.google.com",
    ]),
    (RuleGroup::Health, RuleLevel::Nothing, &[
        "mychart.*", "*/mychart", "patientportal.*", "followmyhealth.com", "healow.com",
        "myhealth.va.gov", "kaiserpermanente.org", "nhsapp.service.nhs.uk", "patientaccess.com",
        "doctolib.*",
    ]),
    (RuleGroup::SignIn, RuleLevel::Nothing, &[
        "accounts.google.com", "account.apple.com", "appleid.apple.com", "login.*", "signin.*",
        "sso.*", "auth.*", "*/login", "*/signin", "*/sign-in", "*/auth/login", "*/users/sign_in",
        "*/account/login", "*/accounts/login", "*/wp-login", "*/oauth/authorize",
        "*/oauth2/authorize", "*/reset-password",
    ]),
];

pub fn default_rules() -> Vec<Rule> {
    let of_group = |&(group, level, patterns): &(RuleGroup, RuleLevel, &'static [&str])| {
        patterns.iter().map(move |&pattern| Rule {
            pattern: pattern.into(),
            level,
            group: Some(group),
        })
    };
    GROUPS.iter().flat_map(of_group).collect()
}
