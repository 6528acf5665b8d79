package dev.sqlwarehouse.engine.catalog;

import java.util.stream.Stream;

/** Names something that hangs on a table. A {@code NOT_NULL} has the name of its column. */
public record Attachment(Kind kind, String name) implements Comparable<Attachment> {
    public enum Kind {
        TRIGGER("trigger"),
        POLICY("policy"),
        RULE("rule"),
        STATISTICS("statistics"),
        CONSTRAINT("constraint"),
        INDEX("index"),
        NOT_NULL("not null");

        private final String word;

        Kind(String word) {
            this.word = word;
        }

        public Attachment named(String name) {
            return new Attachment(this, name);
        }
    }

    public static Attachment parse(String words) {
        Kind kind = Stream.of(Kind.values())
                .filter(each -> words.startsWith(each.word + " "))
                .findFirst()
                .orElseThrow();
        return kind.named(words.substring(kind.word.length() + 1));
    }

    /** Returns words such as "index by_day", which messages show and the state schema stores. */
    public String words() {
        return kind.word + " " + name;
    }

    @Override
    public int compareTo(Attachment other) {
        return words().compareTo(other.words());
    }
}
