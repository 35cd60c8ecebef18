CREATE TABLE `check_passes` (
	`loop_id` text NOT NULL,
	`tree` text NOT NULL,
	`command` text NOT NULL,
	`result` text NOT NULL,
	PRIMARY KEY(`loop_id`, `tree`, `command`),
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `dependencies` (
	`loop_id` text NOT NULL,
	`task_id` text NOT NULL,
	`needs` text NOT NULL,
	PRIMARY KEY(`loop_id`, `task_id`, `needs`),
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `dependencies_by_need` ON `dependencies` (`loop_id`,`needs`);--> statement-breakpoint
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`at` integer NOT NULL,
	`loop_id` text,
	`iteration_id` integer,
	`topic` text NOT NULL,
	`level` text NOT NULL,
	`text` text NOT NULL,
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `events_by_loop` ON `events` (`loop_id`);--> statement-breakpoint
CREATE TABLE `grants` (
	`project_id` text NOT NULL,
	`key` text NOT NULL,
	`title` text NOT NULL,
	`reach` text NOT NULL,
	PRIMARY KEY(`project_id`, `key`),
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `holds` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`account` text NOT NULL,
	`agent` text NOT NULL,
	`kind` text NOT NULL,
	`message` text NOT NULL,
	`fix` text NOT NULL,
	`until` integer,
	`failed_probes` integer DEFAULT 0 NOT NULL,
	`probe` text,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `holds_account_unique` ON `holds` (`account`);--> statement-breakpoint
CREATE TABLE `iterations` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`loop_id` text NOT NULL,
	`project_id` text NOT NULL,
	`number` integer NOT NULL,
	`lane` integer NOT NULL,
	`role` text NOT NULL,
	`task_id` text NOT NULL,
	`task_shown` integer DEFAULT false NOT NULL,
	`title` text NOT NULL,
	`agent` text NOT NULL,
	`model` text,
	`result` text NOT NULL,
	`cost_usd` real,
	`cost_estimated` integer DEFAULT false NOT NULL,
	`started_at` integer NOT NULL,
	`ended_at` integer,
	`verification` text,
	`commit` text,
	`start_tree` text NOT NULL,
	`tree` text,
	`head` text NOT NULL,
	`transcript` text DEFAULT 'plain' NOT NULL,
	`tokens` text NOT NULL,
	`summary` text DEFAULT '' NOT NULL,
	`checks` text NOT NULL,
	`todos` text NOT NULL,
	`time_by_activity` text NOT NULL,
	`verdict` text,
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `iterations_by_number` ON `iterations` (`loop_id`,`number`);--> statement-breakpoint
CREATE INDEX `iterations_by_loop` ON `iterations` (`loop_id`);--> statement-breakpoint
CREATE INDEX `iterations_by_task` ON `iterations` (`loop_id`,`task_id`);--> statement-breakpoint
CREATE INDEX `iterations_by_project` ON `iterations` (`project_id`);--> statement-breakpoint
CREATE INDEX `iterations_by_result` ON `iterations` (`project_id`,`result`,`started_at`);--> statement-breakpoint
CREATE INDEX `iterations_to_compress` ON `iterations` (`id`) WHERE "iterations"."transcript" = 'plain';--> statement-breakpoint
CREATE TABLE `judgments` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`loop_id` text NOT NULL,
	`project_id` text NOT NULL,
	`task_id` text NOT NULL,
	`iteration_id` integer,
	`kind` text NOT NULL,
	`question` text NOT NULL,
	`context` text NOT NULL,
	`options` text NOT NULL,
	`recommendation` text,
	`diff` text,
	`answer` text,
	`created_at` integer NOT NULL,
	`answered_at` integer,
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `judgments_by_loop` ON `judgments` (`loop_id`,`answered_at`);--> statement-breakpoint
CREATE INDEX `judgments_by_project` ON `judgments` (`project_id`,`answered_at`);--> statement-breakpoint
CREATE INDEX `judgments_by_answer` ON `judgments` (`answered_at`);--> statement-breakpoint
CREATE TABLE `loops` (
	`id` text PRIMARY KEY NOT NULL,
	`project_id` text NOT NULL,
	`name` text NOT NULL,
	`branch` text NOT NULL,
	`strategy` text NOT NULL,
	`goal` text NOT NULL,
	`demo` integer DEFAULT false NOT NULL,
	`flags` text NOT NULL,
	`settings` text NOT NULL,
	`agent` text NOT NULL,
	`own_choice` text,
	`expectations` text NOT NULL,
	`task_file` text,
	`prompt_file` text,
	`steering` text NOT NULL,
	`warnings` text NOT NULL,
	`intent` text NOT NULL,
	`state` text NOT NULL,
	`reason` text DEFAULT '' NOT NULL,
	`resumes_at` integer,
	`exit_code` integer,
	`stage` integer DEFAULT 0 NOT NULL,
	`back_off` text,
	`base` text NOT NULL,
	`head` text NOT NULL,
	`verification` text,
	`checks` text NOT NULL,
	`unmerged` integer DEFAULT false NOT NULL,
	`pull_request` text,
	`iterations` integer DEFAULT 0 NOT NULL,
	`spent_iterations` integer DEFAULT 0 NOT NULL,
	`idle_iterations` integer DEFAULT 0 NOT NULL,
	`allowance` integer DEFAULT 0 NOT NULL,
	`landings` integer DEFAULT 0 NOT NULL,
	`worked_ms` integer DEFAULT 0 NOT NULL,
	`tokens` integer DEFAULT 0 NOT NULL,
	`cost_usd` real,
	`cost_estimated` integer DEFAULT false NOT NULL,
	`time_by_activity` text NOT NULL,
	`created_at` integer NOT NULL,
	`ended_at` integer,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `loops_by_project` ON `loops` (`project_id`,`created_at`);--> statement-breakpoint
CREATE INDEX `loops_by_age` ON `loops` (`created_at`);--> statement-breakpoint
CREATE INDEX `loops_by_end` ON `loops` (`ended_at`);--> statement-breakpoint
CREATE TABLE `notes` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`loop_id` text NOT NULL,
	`text` text NOT NULL,
	`source` text NOT NULL,
	`delivered_to` integer,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `notes_by_loop` ON `notes` (`loop_id`,`delivered_to`);--> statement-breakpoint
CREATE TABLE `plans` (
	`loop_id` text PRIMARY KEY NOT NULL,
	`plan` text NOT NULL,
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `projects` (
	`id` text PRIMARY KEY NOT NULL,
	`path` text NOT NULL,
	`name` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `projects_path_unique` ON `projects` (`path`);--> statement-breakpoint
CREATE TABLE `proposals` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` text NOT NULL,
	`loop_id` text,
	`target` text NOT NULL,
	`gist` text NOT NULL,
	`title` text NOT NULL,
	`category` text NOT NULL,
	`description` text NOT NULL,
	`change` text,
	`status` text NOT NULL,
	`repeats` integer DEFAULT 1 NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `proposals_by_gist` ON `proposals` (`project_id`,`target`,`gist`);--> statement-breakpoint
CREATE INDEX `proposals_by_status` ON `proposals` (`status`,`project_id`);--> statement-breakpoint
CREATE TABLE `refused_hosts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` text NOT NULL,
	`loop_id` text NOT NULL,
	`host` text NOT NULL,
	`open` integer DEFAULT false NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `refused_hosts_by_host` ON `refused_hosts` (`project_id`,`host`);--> statement-breakpoint
CREATE TABLE `screenshots` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`loop_id` text NOT NULL,
	`iteration_id` integer,
	`task_id` text,
	`title` text NOT NULL,
	`label` text NOT NULL,
	`source` text NOT NULL,
	`before_id` integer,
	`file` text NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `screenshots_by_loop` ON `screenshots` (`loop_id`,`label`);--> statement-breakpoint
CREATE INDEX `screenshots_by_iteration` ON `screenshots` (`iteration_id`);--> statement-breakpoint
CREATE TABLE `tallies` (
	`project_id` text NOT NULL,
	`hour` integer NOT NULL,
	`measure` text NOT NULL,
	`cause` text NOT NULL,
	`amount` real NOT NULL,
	PRIMARY KEY(`project_id`, `hour`, `measure`, `cause`),
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `tasks` (
	`loop_id` text NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`origin` text NOT NULL,
	`shown` integer DEFAULT false NOT NULL,
	`title` text NOT NULL,
	`status` text NOT NULL,
	`unmet` integer DEFAULT 0 NOT NULL,
	`urgency` integer DEFAULT 0 NOT NULL,
	`priority` real NOT NULL,
	`chain` integer DEFAULT 0 NOT NULL,
	`position` integer NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`reason` text DEFAULT '' NOT NULL,
	`verification` text,
	`depends_on` text NOT NULL,
	`lane` integer,
	`iteration_id` integer,
	`commit` text,
	`proposal_id` integer,
	`step` text NOT NULL,
	`outcome` text,
	`memory` text NOT NULL,
	`work` text,
	`landing` text,
	`session` text,
	`spec` text NOT NULL,
	PRIMARY KEY(`loop_id`, `id`),
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `tasks_by_turn` ON `tasks` (`loop_id`,`status`,`unmet`,"urgency" desc,`priority`,"chain" desc,`position`);--> statement-breakpoint
CREATE INDEX `tasks_by_status` ON `tasks` (`loop_id`,`shown`,`status`,`unmet`);--> statement-breakpoint
CREATE INDEX `tasks_by_origin` ON `tasks` (`loop_id`,`origin`);--> statement-breakpoint
CREATE INDEX `tasks_by_position` ON `tasks` (`loop_id`,`position`);--> statement-breakpoint
CREATE TABLE `topics` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` text NOT NULL,
	`text` text NOT NULL,
	`status` text NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action
);
