package text

import "testing"

func TestComposeRemovesMarkupAndNothingElse(t *testing.T) {
	for body, want := range map[string]string{
		"Great sound.<br /><BR>The &#34;premium&#34; cable":    "Great sound.\n\nThe \"premium\" cable",
		`<p class="x">Tea &amp; <a href='/a?b=c'>cake</a></p>`: "\nTea & cake\n",
		"a<script>alert(1)</script><!-- note -->b":             "ab",
		"&lt;b&gt; is bold, &amp;amp; is an ampersand":         "<b> is bold, &amp; is an ampersand",
		"İ<STYLE>p{}</Style>a<!-- <script> -->b<!-- open":      "İab<!-- open",
		"<section><q>Hi</q><o:p></o:p></section>":              "\nHi\n",
		"cr<U+00EA>pes <U+0001F60D>&nbsp;&#x27;&#146;":         "crêpes 😍\u00a0'’",
		"Ask for <chef Ana>, press <ESC>, AT&T; <U+12>":        "",
		"bad \xff byte":                                         "bad \uFFFD byte",
		"Fits size<medium only, a<b and c>d, <3":                "",
		"R&D, ?a=1&copy=2, &notable; fish&chips;":               "",
		"  two  spaces,\ttabs, ’curly’ and \x00 stay as is \n ": "",
	} {
		if want == "" {
			want = body
		}
		if got := compose("", body); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
