package dev.sqlwarehouse.graph;

import dev.sqlwarehouse.diagnostic.Spelling;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks nodes up by one kind of label. The index is built on first use, since most runs use few kinds. */
final class LabelIndex implements SelectorMethod {
    private final String noun;
    private final Supplier<Map<String, Set<String>>> build;
    private @Nullable Map<String, Set<String>> idsByLabel;

    LabelIndex(String noun, Supplier<Map<String, Set<String>>> build) {
        this.noun = noun;
        this.build = build;
    }

    @Override
    public Set<String> pick(String value) {
        if (idsByLabel == null) {
            idsByLabel = build.get();
        }
        Map<String, Set<String>> index = idsByLabel;
        Set<String> exact = index.get(value);
        if (exact != null) {
            return exact;
        }
        Pattern glob = Pattern.compile(
                Pattern.quote(value).replaceAll("\\*+", "\\\\E.*\\\\Q").replace("?", "\\E.\\Q"));
        Set<String> picked = new HashSet<>();
        index.forEach((label, ids) -> {
            if (glob.matcher(label).matches()) {
                picked.addAll(ids);
            }
        });
        if (picked.isEmpty()) {
            throw new Selector.Unmatched(
                    "the selector '" + value + "' matches no " + noun,
                    Spelling.suggest(value, index.keySet(), "mvn warehouse:ls lists what there is"));
        }
        return picked;
    }
}
