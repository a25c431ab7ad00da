package zonefile

import (
	"errors"
	"fmt"
	"iter"
	"strings"
)

// MaxRecordBytes has room for the largest record of DNS with every byte escaped.
const MaxRecordBytes = 300 << 10

const noBreakSpace = "\u00a0"

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// A word is a field of a zone file as it was written, with its quotes and escapes.
type word struct {
	text string
	// gap parts it from the word before: the spaces as written, or one for any other separator.
	gap string
	// comment is the rest of the line, blanks and ";" included, where nothing but a comment follows.
	comment string
}

func (w word) quoted() bool { return strings.HasPrefix(w.text, `"`) }

func joinWords(words []word) string {
	var out strings.Builder
	for i, w := range words {
		if i > 0 {
			out.WriteString(w.gap)
		}
		out.WriteString(w.text)
	}
	return out.String()
}

// A statement is one line of a zone file, or several that parentheses join.
type statement struct {
	line     int
	indented bool
	words    []word
	// comment is the last one in the statement, from its ";" on.
	comment string
}

// keyword is the first word in upper case, which tells a directive.
func (s statement) keyword() string {
	if len(s.words) == 0 {
		return ""
	}
	return strings.ToUpper(s.words[0].text)
}

// statements splits a zone file, however it was saved, and stops at the first error.
// The parser cannot do this for us: it hides which words were quoted, and joins those
// that only a parenthesis or a line end parts.
func statements(text string) iter.Seq2[statement, error] {
	return func(yield func(statement, error) bool) {
		in := splitter{rest: lineEnds.Replace(strings.TrimSuffix(text, "\x1a")), line: 1}
		for in.rest != "" {
			s, err := in.next()
			if !yield(s, err) || err != nil {
				return
			}
		}
	}
}

type splitter struct {
	rest string
	line int
}

func (in *splitter) next() (statement, error) {
	in.rest = strings.TrimLeft(in.rest, "\ufeff")
	s := statement{line: in.line}
	depth, size := 0, 0
	for atStart, afterWord := true, false; in.rest != ""; atStart = false {
		before := in.rest
		in.rest = strings.TrimLeft(in.rest, " \t"+noBreakSpace)
		blanks := before[:len(before)-len(in.rest)]
		s.indented = s.indented || atStart && blanks != ""
		if in.rest == "" {
			break
		}
		switch in.rest[0] {
		case '\n':
			in.rest = in.rest[1:]
			in.line++
			if depth == 0 {
				return s, nil
			}
		case ';':
			s.comment, _, _ = strings.Cut(in.rest, "\n")
			in.rest = in.rest[len(s.comment):]
			if afterWord {
				s.words[len(s.words)-1].comment = before[:len(blanks)+len(s.comment)]
			}
		case '(':
			in.rest = in.rest[1:]
			depth++
		case ')':
			in.rest = in.rest[1:]
			depth--
			if depth < 0 {
				return s, errors.New("a ) closes nothing; remove it, or put the value in quotes")
			}
		default:
			text, err := in.word()
			if err != nil {
				return s, err
			}
			gap := blanks
			if !afterWord || strings.Trim(blanks, " ") != "" {
				gap = " "
			}
			size += len(gap) + len(text)
			if size > MaxRecordBytes {
				return s, fmt.Errorf("the record is over %d KiB, more than DNS can carry; look for a quote or ( left open", MaxRecordBytes>>10)
			}
			s.words, afterWord = append(s.words, word{text: text, gap: gap}), true
			continue
		}
		afterWord = false
	}
	if depth > 0 {
		return statement{line: in.line}, fmt.Errorf("the file ends inside the ( of line %d; close it", s.line)
	}
	return s, nil
}

// word takes a quoted string or a run of other characters off the text.
func (in *splitter) word() (string, error) {
	text, quoted := in.rest, in.rest[0] == '"'
	end := 0
	if quoted {
		end++
	}
	for ; end < len(text); end++ {
		if text[end] == '\\' {
			end++
			if !quoted && (end == len(text) || text[end] == '\n') {
				return "", errors.New("the line ends in a backslash; to go on in the next line, put the data in ( )")
			}
		} else if text[end] == '"' || !quoted && (strings.IndexByte(" \t\n;()", text[end]) >= 0 || strings.HasPrefix(text[end:], noBreakSpace)) {
			break
		}
	}
	if quoted {
		end++
		if end > len(text) {
			return "", errors.New("a quote is never closed; close it")
		}
	}
	in.rest, in.line = text[end:], in.line+strings.Count(text[:end], "\n")
	return text[:end], nil
}
