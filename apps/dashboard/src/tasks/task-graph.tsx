import '@xyflow/react/dist/base.css';
import { Graph, layout } from '@dagrejs/dagre';
import type { Task } from '@ralphd/contracts';
import {
  Background,
  type Edge,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Panel,
  Position,
  ReactFlow,
  useReactFlow,
} from '@xyflow/react';
import { Maximize, Workflow, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Button } from '../kit/button.tsx';
import { Empty } from '../kit/states.tsx';
import { Status } from '../kit/status.tsx';

type TaskNode = Node<{ task: Task }, 'task'>;

const size = { width: 148, height: 70 };
const fitting = { maxZoom: 1, padding: 0.04 };
const legibleZoom = 0.7;
const mostTasks = 400;
const nodeTypes = { task: TaskBox };

function laidOut(tasks: Task[]): { nodes: TaskNode[]; edges: Edge[] } {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 16, ranksep: 30 });
  for (const task of tasks) graph.setNode(task.id, { ...size });
  const edges = tasks.flatMap((task) =>
    task.dependsOn
      .filter((id) => graph.hasNode(id))
      .map((source) => ({ id: JSON.stringify([source, task.id]), source, target: task.id })),
  );
  for (const edge of edges) graph.setEdge(edge.source, edge.target, {});
  layout(graph);
  const nodes = tasks.map((task): TaskNode => {
    const { x, y } = graph.node(task.id);
    return { id: task.id, type: 'task', position: { x, y }, data: { task }, ...size };
  });
  return { nodes, edges };
}

export function TaskGraph({ tasks, onOpen }: { tasks: Task[]; onOpen: (taskId: string) => void }): ReactNode {
  const graph = useMemo(() => (tasks.length > mostTasks ? null : laidOut(tasks)), [tasks]);
  if (!graph) {
    return (
      <Empty icon={Workflow} title="Too many tasks for one picture">
        Filter them down to {mostTasks} or fewer.
      </Empty>
    );
  }
  return (
    <figure aria-label="Dependency graph" className="h-[56vh] [--xy-background-color:var(--color-page)]">
      <ReactFlow
        {...graph}
        nodeTypes={nodeTypes}
        fitView
        fitViewOptions={{ ...fitting, minZoom: legibleZoom }}
        minZoom={0.2}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        preventScrolling={false}
        proOptions={{ hideAttribution: true }}
        defaultEdgeOptions={{
          markerEnd: { type: MarkerType.ArrowClosed, color: '#8a8f9c' },
          style: { stroke: '#8a8f9c' },
        }}
        onNodeClick={(_, node) => onOpen(node.id)}
      >
        <Background color="var(--color-edge)" />
        <Zoom />
      </ReactFlow>
    </figure>
  );
}

function TaskBox({ data: { task } }: NodeProps<TaskNode>): ReactNode {
  return (
    <>
      <Handle type="target" position={Position.Left} className="invisible" />
      <button
        type="button"
        title={task.title}
        className="grid size-full content-start gap-1 rounded-lg border border-edge bg-surface px-2.5 py-1.5 text-left shadow-xs hover:border-accent"
      >
        <span className="flex justify-between gap-2 text-xs">
          <code className="truncate text-muted">{task.id}</code>
          <Status status={task.status} />
        </span>
        <span className="line-clamp-2 leading-4.5 font-medium">{task.title}</span>
      </button>
      <Handle type="source" position={Position.Right} className="invisible" />
    </>
  );
}

function Zoom(): ReactNode {
  const flow = useReactFlow();
  return (
    <Panel position="bottom-right" className="flex gap-1">
      <Button icon={ZoomIn} aria-label="Zoom in" onClick={() => flow.zoomIn()} />
      <Button icon={ZoomOut} aria-label="Zoom out" onClick={() => flow.zoomOut()} />
      <Button icon={Maximize} aria-label="Fit the graph" onClick={() => flow.fitView(fitting)} />
    </Panel>
  );
}
