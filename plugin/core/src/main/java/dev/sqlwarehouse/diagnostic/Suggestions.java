package dev.sqlwarehouse.diagnostic;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Suggestions from a large vocabulary. It stops searching past what is printed, so many mistakes stay cheap. */
public final class Suggestions {
    private final Collection<String> valid;
    private final Map<String, String> fixByWord = new HashMap<>();

    public Suggestions(Collection<String> valid) {
        this.valid = valid;
    }

    public synchronized String fix(String word, String otherwise) {
        return fixByWord.size() < WarehouseException.MOST_PRINTED
                ? fixByWord.computeIfAbsent(word, unused -> Spelling.suggest(word, valid, otherwise))
                : fixByWord.getOrDefault(word, otherwise);
    }
}
