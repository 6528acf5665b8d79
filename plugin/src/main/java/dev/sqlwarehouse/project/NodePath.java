package dev.sqlwarehouse.project;

import java.util.List;
import java.util.stream.Stream;

/** Where a node's file lies. {@code models/marts/orders.sql} has the folders [marts] and the name orders. */
public record NodePath(String path, List<String> folders, String name) {
    public static NodePath of(String path) {
        List<String> parts = List.of(ModelPackage.joined(path).split("/", -1));
        String file = parts.get(parts.size() - 1);
        return new NodePath(
                path,
                parts.subList(Math.min(1, parts.size() - 1), parts.size() - 1),
                file.substring(0, file.lastIndexOf('.')));
    }

    public List<String> foldersAndName() {
        return Stream.concat(folders.stream(), Stream.of(name)).toList();
    }
}
