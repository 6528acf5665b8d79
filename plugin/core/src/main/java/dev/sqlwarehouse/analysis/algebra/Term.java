package dev.sqlwarehouse.analysis.algebra;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Represents an expression in the user's own words, with slots where it names columns. */
public record Term(List<Piece> pieces) {
    /** Represents a part of a term. */
    public sealed interface Piece permits Text, Slot, Placeholder, Volatile, Clock {}

    /** Represents SQL as it stands. */
    public record Text(String sql) implements Piece {}

    /** Says what is filled in when the SQL is printed. */
    public enum Placeholder implements Piece {
        /** Stands for the rows that a subquery reads. */
        ROWS,
        /** Stands for more sort keys, by which a window orders equal rows the same way each time. */
        TIES
    }

    /** Marks a term whose value may change while its slots do not. */
    public record Volatile(Obstacle obstacle) implements Piece {}

    public static Term of(Piece piece) {
        return new Term(List.of(piece));
    }

    public static Term of(String sql) {
        return of(new Text(sql));
    }

    /** Returns the plugin's own {@code pattern}, with a term in place of each {@code %s}. */
    public static Term format(String pattern, Term... terms) {
        String[] texts = pattern.split("%s", -1);
        List<Piece> pieces = new ArrayList<>(List.of(new Text(texts[0])));
        for (int index = 0; index < terms.length; index++) {
            pieces.addAll(terms[index].pieces);
            pieces.add(new Text(texts[index + 1]));
        }
        pieces.removeIf(new Text("")::equals);
        return new Term(pieces);
    }

    public static Term join(String separator, List<Term> terms) {
        return format(String.join(separator, Collections.nCopies(terms.size(), "%s")), terms.toArray(Term[]::new));
    }

    /** Returns the slot, where the term is no more than that. */
    public Optional<Slot> asSlot() {
        return pieces.size() == 1 && pieces.get(0) instanceof Slot slot ? Optional.of(slot) : Optional.empty();
    }

    public List<Slot> slots() {
        return pieces.stream()
                .filter(Slot.class::isInstance)
                .map(Slot.class::cast)
                .toList();
    }

    public Stream<Clock> clocks() {
        return pieces.stream().filter(Clock.class::isInstance).map(Clock.class::cast);
    }

    public Optional<Obstacle> volatility() {
        for (Piece piece : pieces) {
            if (piece instanceof Volatile volatility) {
                return Optional.of(volatility.obstacle());
            }
        }
        return Optional.empty();
    }

    public String sql() {
        return sql(placeholder -> "");
    }

    public String sql(Function<Placeholder, String> placeholders) {
        var sql = new StringBuilder();
        for (Piece piece : pieces) {
            if (piece instanceof Text text) {
                sql.append(text.sql());
            } else if (piece instanceof Slot slot) {
                // The user's name may have been quoted, and so may touch the words around it.
                sql.append(' ').append(slot.name()).append(' ');
            } else if (piece instanceof Placeholder placeholder) {
                sql.append(placeholders.apply(placeholder));
            }
        }
        return sql.toString();
    }

    /** Returns a text that is equal for two terms which differ only in layout, comments and the case of words. */
    public String normal() {
        return SqlScanner.tokens(sql()).stream()
                .map(token -> token.kind() == Token.Kind.WORD ? token.name() : token.text())
                .collect(joining(" "));
    }
}
