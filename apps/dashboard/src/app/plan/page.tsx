export { PlanScreen as default } from '../../plan/plan-screen.tsx';
