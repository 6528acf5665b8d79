package dev.sqlwarehouse.analysis.algebra;

import dev.sqlwarehouse.sql.SqlType;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows where equal values may be written in several ways, as 3 and 3.0 are. A group shows the way of one of its own rows. */
public final class Spellings {
    /** These give all their results one scale. The pattern takes a call whose arguments hold no parentheses. */
    private static final Pattern OF_ONE_SCALE =
            Pattern.compile("(extract|floor|ceil|ceiling) \\( [^()]* \\)|(round|trunc) \\( [^(),]*( , \\d+)? \\)");

    private Spellings() {}

    /** Returns the condition under which a group's key may have been written in another way by a row that has gone. */
    public static Optional<String> mayDiffer(Operator.Aggregate aggregate, Slot key) {
        if (key.type() instanceof SqlType.Floating) {
            return Optional.of(key.name() + " = 0");
        }
        return key.type() instanceof SqlType.Decimal decimal
                        && decimal.scale() == SqlType.UNBOUNDED
                        && !hasOneScale(aggregate, key)
                ? Optional.of(key.name() + " is not null")
                : Optional.empty();
    }

    private static boolean hasOneScale(Operator above, Slot slot) {
        return above.bottomUp().stream()
                .flatMap(operator ->
                        operator instanceof Operator.Project project ? project.columns().stream() : Stream.empty())
                .filter(column ->
                        column.slot().equals(slot) && !column.term().asSlot().equals(Optional.of(slot)))
                .findFirst()
                .filter(column -> column.term()
                        .asSlot()
                        .map(source -> hasOneScale(above, source))
                        .orElseGet(() ->
                                OF_ONE_SCALE.matcher(column.term().normal()).matches()))
                .isPresent();
    }
}
