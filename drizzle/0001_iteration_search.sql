CREATE VIRTUAL TABLE `iteration_search` USING fts5(`title`, `summary`, content='iterations', content_rowid='id', tokenize='trigram');
--> statement-breakpoint
CREATE TRIGGER `iteration_search_insert` AFTER INSERT ON `iterations` BEGIN
  INSERT INTO `iteration_search` (rowid, `title`, `summary`) VALUES (new.`id`, new.`title`, new.`summary`);
END;
--> statement-breakpoint
CREATE TRIGGER `iteration_search_update` AFTER UPDATE OF `title`, `summary` ON `iterations` BEGIN
  INSERT INTO `iteration_search` (`iteration_search`, rowid, `title`, `summary`) VALUES ('delete', old.`id`, old.`title`, old.`summary`);
  INSERT INTO `iteration_search` (rowid, `title`, `summary`) VALUES (new.`id`, new.`title`, new.`summary`);
END;
--> statement-breakpoint
CREATE TRIGGER `iteration_search_delete` AFTER DELETE ON `iterations` BEGIN
  INSERT INTO `iteration_search` (`iteration_search`, rowid, `title`, `summary`) VALUES ('delete', old.`id`, old.`title`, old.`summary`);
END;
