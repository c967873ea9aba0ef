package alerts

import (
	"net/url"
	"regexp"
	"strings"
)

// Format is the shape of a post.
type Format string

// The formats. In those of chat services, customers' words stay plain text that mentions nobody and links nowhere.
const (
	JSON    Format = "json"
	Slack   Format = "slack"
	Teams   Format = "teams"
	Discord Format = "discord"
)

// Formats lists them all.
func Formats() []Format { return []Format{JSON, Slack, Teams, Discord} }

// FormatOf returns the format that the service at an address expects.
func FormatOf(webhook *url.URL) Format {
	host := "." + strings.TrimSuffix(strings.ToLower(webhook.Hostname()), ".")
	within := func(domains ...string) (found bool) {
		for _, domain := range domains {
			found = found || strings.HasSuffix(host, "."+domain)
		}
		return found
	}
	discord := within("discord.com", "discordapp.com")
	switch {
	case within("hooks.slack.com", "hooks.slack-gov.com"), discord && strings.HasSuffix(webhook.Path, "/slack"):
		return Slack
	case discord:
		return Discord
	case within("api.powerplatform.com", "logic.azure.com", "logic.azure.us", "webhook.office.com"):
		return Teams
	}
	return JSON
}

type object = map[string]any

const (
	linkText = "See the reviews"
	// mostLinkBytes keeps a link within what Slack and Discord take in one text.
	mostLinkBytes = 1500
)

// in returns what to send as JSON.
func (a alert) in(format Format) any {
	if format != JSON && len(a.Link) > mostLinkBytes {
		a.Link, _, _ = strings.Cut(a.Link, "?")
	}
	switch format {
	case Slack:
		return a.forSlack()
	case Teams:
		return a.forTeams()
	case Discord:
		return a.forDiscord()
	}
	if a.digest != nil {
		return a.digest
	}
	return a
}

func (a alert) quotes() (quotes []string) {
	for _, example := range a.Examples {
		quotes = append(quotes, "“"+example+"”")
	}
	return append(quotes, a.lines...)
}

func (a alert) forSlack() any {
	escaped := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	var blocks []object
	for _, text := range append([]string{a.Text}, a.quotes()...) {
		blocks = append(blocks,
			object{"type": "section", "text": object{"type": "plain_text", "text": escaped(text), "emoji": false}})
	}
	blocks = append(blocks, object{
		"type": "section",
		"text": object{"type": "mrkdwn", "text": "<" + escaped(a.Link) + "|" + linkText + ">", "verbatim": true},
	})
	return object{"text": escaped(a.Text), "mrkdwn": false, "unfurl_links": false, "blocks": blocks}
}

// forTeams attaches an Adaptive Card, without which a workflow accepts a post and then drops it.
// The alert's own fields stay, for a flow that does something else with them.
func (a alert) forTeams() any {
	var body []object
	for _, text := range append([]string{a.Text}, a.quotes()...) {
		// A run of text has no Markdown, as a TextBlock would. It still has functions, such as {{DATE(...)}}.
		run := object{"type": "TextRun", "text": strings.ReplaceAll(text, "{", "{\u200b")}
		body = append(body, object{"type": "RichTextBlock", "inlines": []object{run}})
	}
	return struct {
		alert
		Type        string   `json:"type"`
		Attachments []object `json:"attachments"`
	}{a, "message", []object{{
		"contentType": "application/vnd.microsoft.card.adaptive",
		"content": object{
			"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2",
			"body": body, "actions": []object{{"type": "Action.OpenUrl", "title": linkText, "url": a.Link}},
		},
	}}}
}

// discordMarks are what Discord's formatting, mentions and links are made of. A backslash makes each plain.
var discordMarks = regexp.MustCompile("[\\\\*_~`|<>\\[\\]()#@:/-]")

func (a alert) forDiscord() any {
	escaped := func(text string) string { return discordMarks.ReplaceAllString(text, `\$0`) }
	// The content may have 2,000 characters, and an embed's description 4,096.
	description := escaped(strings.Join(a.quotes(), "\n\n")) + "\n\n[" + linkText + "](" + a.Link + ")"
	return object{
		"content": escaped(a.Text), "embeds": []object{{"description": description}},
		"allowed_mentions": object{"parse": []string{}},
	}
}
