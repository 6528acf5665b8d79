package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.manifest.Node;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Describes several nodes in a few words, for messages. */
public final class NodeLists {
    private static final int MOST_NAMED = 10;

    private NodeLists() {}

    static String names(List<? extends Node> nodes) {
        return nodes.stream().limit(MOST_NAMED).map(Node::name).collect(joining(", "))
                + (nodes.size() > MOST_NAMED ? " and " + (nodes.size() - MOST_NAMED) + " more" : "");
    }

    public static String census(Collection<Node> nodes) {
        Map<String, Long> counts = nodes.stream()
                .collect(groupingBy(node -> node.info().resourceType(), TreeMap::new, Collectors.counting()));
        return counts.isEmpty()
                ? "nothing"
                : counts.entrySet().stream()
                        .map(count -> Spelling.count(count.getValue(), count.getKey()))
                        .collect(joining(", "));
    }
}
