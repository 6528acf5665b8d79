package dev.sqlwarehouse.report.change;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.sqlwarehouse.state.NodeLogic;
import dev.sqlwarehouse.stored.StoredText;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds what differs between two versions of a node, line by line. */
record SqlDiff(NodeLogic before, NodeLogic now) {
    private static final int CONTEXT = 3;

    /** Returns the difference in the unified format, without its header. */
    List<String> lines() {
        List<String> old = readable(before);
        return UnifiedDiffUtils.generateUnifiedDiff("", "", old, DiffUtils.diff(old, readable(now)), CONTEXT).stream()
                .skip(2)
                .toList();
    }

    /** Returns each key of the config that differs, with its old and its new value. */
    Map<String, List<String>> config() {
        Map<String, List<String>> changed = new TreeMap<>();
        Stream.concat(before.config().keySet().stream(), now.config().keySet().stream())
                .forEach(key -> changed.put(
                        key,
                        List.of(
                                before.config().getOrDefault(key, ""),
                                now.config().getOrDefault(key, ""))));
        changed.values().removeIf(values -> values.get(0).equals(values.get(1)));
        return changed;
    }

    /** Returns the SQL with each input under its own name in place of its id. */
    private static List<String> readable(NodeLogic version) {
        String text = String.join(
                "\n\n-- on incremental runs:\n",
                version.queries().stream().map(String::strip).toList());
        for (String id : version.inputs().keySet()) {
            String name = id.replaceFirst("^[^.]*\\.[^.]*\\.", "");
            String alias = " as " + StoredText.name(name.replaceFirst(".*\\.", ""));
            text = text.replace(StoredText.name(id) + alias, name).replace(StoredText.name(id), name);
        }
        return text.replace(StoredText.name(NodeLogic.SELF), NodeLogic.SELF)
                .lines()
                .map(String::stripTrailing)
                .toList();
    }
}
