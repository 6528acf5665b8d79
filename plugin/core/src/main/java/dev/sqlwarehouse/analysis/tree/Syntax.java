package dev.sqlwarehouse.analysis.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Represents a piece of a query's tree. SQL is only ever put together from the spans of the user's own text. */
public sealed interface Syntax permits Block, From, Expr {
    Span span();

    /** Returns the pieces directly within it. */
    List<? extends Syntax> parts();

    /** Returns this piece and all within it, nested queries too. */
    default Stream<Syntax> all() {
        return Stream.concat(Stream.of(this), parts().stream().flatMap(Syntax::all));
    }

    @SafeVarargs
    static List<Syntax> listOf(Stream<? extends Syntax>... groups) {
        List<Syntax> all = new ArrayList<>();
        for (Stream<? extends Syntax> group : groups) {
            group.forEach(all::add);
        }
        return all;
    }
}
