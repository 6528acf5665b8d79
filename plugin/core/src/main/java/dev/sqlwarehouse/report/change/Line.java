package dev.sqlwarehouse.report.change;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Holds words of the plugin's own, with users' text at each {@code %s}, so that a format can keep the two apart. */
record Line(String words, List<String> texts) {
    private static final int MOST_LISTED = 20;

    static Line of(String words, String... texts) {
        return new Line(words, List.of(texts));
    }

    /** Returns some texts with commas between them. */
    static Line listing(Collection<String> texts) {
        List<String> shown = texts.stream().limit(MOST_LISTED).toList();
        return new Line(
                String.join(", ", Collections.nCopies(shown.size(), "%s"))
                        + (texts.size() > MOST_LISTED ? " and " + (texts.size() - MOST_LISTED) + " more" : ""),
                shown);
    }

    Line then(Line next) {
        return new Line(
                words + next.words,
                Stream.concat(texts.stream(), next.texts.stream()).toList());
    }

    Line then(String more, String... moreTexts) {
        return then(of(more, moreTexts));
    }

    String print(UnaryOperator<String> quote) {
        return words.formatted(texts.stream().map(quote).toArray());
    }
}
