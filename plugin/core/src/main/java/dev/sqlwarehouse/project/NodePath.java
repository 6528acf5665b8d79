package dev.sqlwarehouse.project;

import java.util.List;
import java.util.stream.Stream;

/** Says where a node's file lies. {@code models/marts/orders.sql} has the folders [marts] and the name orders. */
public record NodePath(String path, List<String> folders, String name) {
    public static NodePath of(String path) {
        List<String> parts = List.of(ModelPackage.joined(path).split("/", -1));
        String file = parts.get(parts.size() - 1);
        return new NodePath(
                path, parts.subList(Math.min(1, parts.size() - 1), parts.size() - 1), withoutExtension(file));
    }

    /** Both {@code orders.sql} and {@code orders.sql.ftl} give orders. */
    public static String withoutExtension(String file) {
        String doubled = ".sql.ftl";
        int start = file.length() - doubled.length();
        return file.substring(
                0, file.regionMatches(true, start, doubled, 0, doubled.length()) ? start : file.lastIndexOf('.'));
    }

    public List<String> foldersAndName() {
        return Stream.concat(folders.stream(), Stream.of(name)).toList();
    }
}
