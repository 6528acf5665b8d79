package dev.sqlwarehouse.diagnostic;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Suggests the valid word that a user probably meant. */
public final class Spelling {
    private static final int MOST_LISTED = 20;

    private Spelling() {}

    public static Optional<String> nearest(String word, Collection<String> valid) {
        var distance = new DamerauLevenshteinDistance(Math.max(2, word.length() / 3));
        String best = null;
        int least = Integer.MAX_VALUE;
        for (String candidate : valid) {
            int edits = distance.apply(word.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            boolean winsTie = edits == least && best != null && candidate.compareTo(best) < 0;
            if (edits >= 0 && (edits < least || winsTie)) {
                best = candidate;
                least = edits;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Returns a fix that names the nearest valid word, else all of them if they are few, else {@code otherwise}. */
    public static String suggest(String word, Collection<String> valid, String otherwise) {
        return nearest(word, valid)
                .map(near -> "did you mean '" + near + "'?")
                .orElseGet(() -> valid.isEmpty() || valid.size() > MOST_LISTED
                        ? otherwise
                        : "use one of: " + String.join(", ", new TreeSet<>(valid)));
    }

    /** Returns a number with its noun: "1 row", "2,500 rows". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
