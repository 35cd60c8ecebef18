export { IterationScreen as default } from '../../iteration/iteration-screen.tsx';
