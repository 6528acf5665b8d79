package dev.sqlwarehouse.engine.catalog;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says which views may read which relations, on an engine that does not track that. */
public final class ViewGraph {
    private final Map<String, List<Catalog.View>> byWord = new HashMap<>();

    public ViewGraph(Collection<Catalog.View> views) {
        for (Catalog.View view : views) {
            SqlScanner.tokens(view.definition()).stream()
                    .filter(Token::isName)
                    .map(Token::name)
                    .distinct()
                    .forEach(word -> byWord.computeIfAbsent(word, unused -> new ArrayList<>())
                            .add(view));
        }
    }

    /** Returns the views that read these, directly or not. One that merely uses the same word is among them, which does no harm. */
    public List<Catalog.View> over(Collection<Relation> read) {
        Set<Catalog.View> found = new LinkedHashSet<>();
        Deque<Relation> open = new ArrayDeque<>(read);
        while (!open.isEmpty()) {
            for (Catalog.View view :
                    byWord.getOrDefault(open.remove().lowerCase().name(), List.of())) {
                if (found.add(view)) {
                    open.add(view.name());
                }
            }
        }
        return List.copyOf(found);
    }

    /** Returns those of the views that can be read now, and so must still work after a rebuild. */
    public static List<Catalog.View> working(Session session, List<Catalog.View> views) {
        return views.stream()
                .filter(view -> session.bindFailure(
                                "select * from " + session.dialect().name(view.name()))
                        .isEmpty())
                .toList();
    }
}
