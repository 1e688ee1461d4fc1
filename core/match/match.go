// Package match has the queues in which messages and receives find each other (MPI 4.1, section 3.5).
//
// A receive takes the oldest message that it accepts, and a message goes to the oldest
// receive that accepts it, so neither overtakes. What they carry is not known here.
package match

// The wildcards.
const (
	AnySource = -2
	AnyTag    = -1
)

// Envelope is a source and a tag. In a receive, either may be a wildcard.
type Envelope struct{ Source, Tag int }

// acceptors lists the envelopes of the receives that accept a message.
func (e Envelope) acceptors() [4]Envelope {
	return [4]Envelope{e, {e.Source, AnyTag}, {AnySource, e.Tag}, {AnySource, AnyTag}}
}

// Entry is what a message or a receive embeds, to be put in a queue.
type Entry struct {
	Envelope
	ticket int
}

func (e *Entry) entry() *Entry { return e }

// Ticket is the entry's place in its queue, or 0 if it is in none.
func (e *Entry) Ticket() int { return e.ticket }

// Item is a pointer to something that embeds an Entry.
type Item interface {
	comparable
	entry() *Entry
}

// Inbox is one rank's unmatched messages and receives on one communicator.
type Inbox[Message, Receive Item] struct {
	Messages Queue[Message]
	Receives Queue[Receive]
}

// NewInbox returns an empty one.
func NewInbox[Message, Receive Item]() Inbox[Message, Receive] {
	return Inbox[Message, Receive]{Messages: Queue[Message]{ofMessages: true}}
}

// Taker returns the oldest receive that accepts a message, or nil.
func (b *Inbox[Message, Receive]) Taker(m Message) Receive {
	acceptors := m.entry().acceptors()
	return b.Receives.first(acceptors[:]...)
}

// Oldest returns the oldest message that a receive accepts, or nil.
func (b *Inbox[Message, Receive]) Oldest(v Receive) Message {
	return b.Messages.first(v.entry().Envelope)
}

// Candidates lists the messages that a receive could take now, the oldest first: no more than one from each
// source, and none that an earlier receive accepts. Unless all are wanted, it looks only at the oldest.
func (b *Inbox[Message, Receive]) Candidates(v Receive, all bool) (found []Message) {
	var none Receive
	var seen map[int]bool
	for m := range b.Messages.under(v.entry().Envelope) {
		source := m.entry().Source
		if seen[source] {
			continue
		}
		if first := b.Taker(m); first == none || first == v {
			found = append(found, m)
		}
		if v.entry().Source != AnySource || !all {
			break
		}
		if seen == nil {
			seen = map[int]bool{}
		}
		seen[source] = true
	}
	return found
}
