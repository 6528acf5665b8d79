package dev.sqlwarehouse.engine.lock;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Holds digests of the names that some work writes, and of those that it needs to stay as they are. */
public record LockKeys(Set<String> exclusive, Set<String> shared) {
    public static final LockKeys NONE = new LockKeys(Set.of(), Set.of());

    public static LockKeys writing(String key) {
        return new LockKeys(Set.of(key), Set.of());
    }

    /** Returns twelve hexadecimal digits, which fit into a scratch table's name and into a bigint. */
    public static String keyOf(String name) {
        return Fingerprint.of(name).substring(0, 12);
    }

    /** The key ignores letter case, so that every spelling of a name has the same. */
    public static String keyOf(Relation relation) {
        return keyOf(StoredText.relation(new Relation(relation.schema(), relation.name()).lowerCase()));
    }

    public static LockKeys union(List<LockKeys> all) {
        return new LockKeys(
                all.stream().flatMap(keys -> keys.exclusive.stream()).collect(toSet()),
                all.stream().flatMap(keys -> keys.shared.stream()).collect(toSet()));
    }

    boolean clashesWith(LockKeys other) {
        return !Collections.disjoint(exclusive, other.exclusive)
                || !Collections.disjoint(exclusive, other.shared)
                || !Collections.disjoint(shared, other.exclusive);
    }

    boolean covers(LockKeys other) {
        return exclusive.containsAll(other.exclusive)
                && other.shared.stream().allMatch(key -> exclusive.contains(key) || shared.contains(key));
    }
}
