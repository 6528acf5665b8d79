package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.analysis.TablesRead;
import dev.sqlwarehouse.analysis.effects.Effect.Kind;
import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.analysis.lineage.QueryWords;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Represents a statement of {@code on-run-start} that may decide the rows of nodes, as by defining a function that they call.
 *
 * @param digest tells its versions apart, in any schema and on any day
 * @param provides the names, in lower case, of what it may define or fill
 * @param sets whether it changes a setting, and so bears on every node
 */
public record StartStatement(Location location, String sql, String digest, Set<String> provides, boolean sets) {
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_$]*");

    public static List<StartStatement> of(List<Hook> hooks) {
        List<StartStatement> all = new ArrayList<>();
        for (Hook hook : hooks) {
            for (Effects.Statement statement : hook.effects().statements()) {
                String sql = statement.span().in(hook.sql().text());
                String version = hook.source().orElse(sql);
                Set<String> provides = statement.effects().stream()
                        .filter(effect -> effect.is(Kind.WRITES, Kind.DEFINES, Kind.DEFINES_TEMPORARY)
                                || (effect.is(Kind.SETS)
                                        && !effect.object().name().isEmpty()))
                        .map(effect -> effect.object().name())
                        .collect(Collectors.toCollection(HashSet::new));
                if (statement.has(Kind.ATTACHES, Kind.UNKNOWN)) {
                    words(sql + " " + version)
                            .filter(word -> !KnownFunctions.isKnown(word))
                            .forEach(provides::add);
                }
                if (statement.has(Kind.SETS) || !provides.isEmpty()) {
                    all.add(new StartStatement(
                            hook.location(),
                            sql,
                            Fingerprint.of(new QueryWords(version).all()).substring(0, 12),
                            provides,
                            statement.effects().stream()
                                    .anyMatch(effect -> effect.is(Kind.SETS)
                                            && effect.object().name().isEmpty())));
                }
            }
        }
        return all;
    }

    private static Stream<String> words(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group);
    }

    /** Returns those of the statements that a node's SQL relies on, directly or through another, in their order. */
    public static List<StartStatement> behind(String sql, List<StartStatement> statements) {
        if (statements.isEmpty()) {
            return statements;
        }
        Set<String> used = TablesRead.objectNames(sql);
        Set<StartStatement> found = new HashSet<>();
        for (boolean grew = true; grew; ) {
            grew = false;
            for (StartStatement statement : statements) {
                if ((statement.sets || !Collections.disjoint(statement.provides, used)) && found.add(statement)) {
                    words(statement.sql).forEach(used::add);
                    grew = true;
                }
            }
        }
        return statements.stream().filter(found::contains).toList();
    }
}
